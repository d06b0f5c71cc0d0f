//! Reads PLY files: meshes, wires and point clouds, in ASCII or binary.

mod header;
mod records;
mod values;

use fusee_assets::{Builder, Model};
use fusee_base::Result;

use self::{records::Records, values::Values};
use crate::common::{input::Input, polygons::Polygons};

pub fn import(input: &mut Input, builder: &mut Builder) -> Result<Model> {
    read(input, builder)?.into_model(Vec::new(), builder)
}

fn read(input: &mut Input, builder: &Builder) -> Result<Polygons> {
    input.decode_text()?;
    let header = header::read(input)?;
    let mut records = Records::new(&header.elements)?;
    let mut values = Values::new(header.encoding, header.lines, input, builder);
    header.elements.iter().try_for_each(|element| records.read(element, &mut values))?;
    records.finish()
}
