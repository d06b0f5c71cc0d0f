pub fn import(_bytes: &[u8], _builder: &mut crate::Builder) -> fusee_base::Result<crate::Model> {
    Err("not written yet".into())
}
