use std::{fmt, str::FromStr};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use fusee_base::{Error, Result};

/// A random number that lets its holder in.
pub type Secret = [u8; 16];

pub fn new_secret() -> Result<Secret> {
    let mut secret = Secret::default();
    getrandom::fill(&mut secret).map_err(|error| format!("the system gives no random numbers ({error})"))?;
    Ok(secret)
}

/// An invitation to a match, or the address of a relay. As text it is one word: `HOST:PORT/CODE`.
#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    /// `HOST:PORT`. It can be changed to suit a forwarded port.
    pub place: String,
    /// The SHA-256 hash of the only certificate that is accepted there.
    pub certificate: [u8; 32],
    /// In an invitation it names the match, and in a relay's address it allows opening one.
    pub secret: Secret,
}

impl Address {
    /// Fails unless `place` is `HOST:PORT`, and nothing that a URL would read as more than that.
    pub fn check_place(place: &str) -> Result {
        let is_host = |host: &str| match host.strip_prefix('[').and_then(|host| host.strip_suffix(']')) {
            Some(inner) => inner.parse::<std::net::Ipv6Addr>().is_ok(),
            None => {
                !host.is_empty() && host.chars().all(|it| it.is_ascii_alphanumeric() || "-._".contains(it))
            }
        };
        let is_port = |port: &str| port.bytes().all(|it| it.is_ascii_digit()) && port.parse::<u16>().is_ok();
        match place.rsplit_once(':') {
            Some((host, port)) if is_host(host) && is_port(port) => Ok(()),
            _ => Err("expected HOST:PORT, such as 192.168.1.5:7777".into()),
        }
    }
}

impl FromStr for Address {
    type Err = Error;

    // Errors never quote the text, which holds a secret.
    fn from_str(text: &str) -> Result<Self> {
        const WAY_OUT: &str = "copy all of it, which is one word of the form HOST:PORT/CODE";
        // A chat program may have wrapped the word, or put it in quotes.
        let word: String =
            text.chars().filter(|it| it.is_ascii_graphic() && !"\"'`<>".contains(*it)).collect();
        let (place, code) = word.split_once('/').ok_or(format!("it has no code; {WAY_OUT}"))?;
        Self::check_place(place).map_err(|_| format!("it does not start with HOST:PORT; {WAY_OUT}"))?;
        let bytes = URL_SAFE_NO_PAD.decode(code.trim_end_matches(['.', ','])).unwrap_or_default();
        let parts = bytes.split_first_chunk().and_then(|(hash, rest)| Some((*hash, rest.try_into().ok()?)));
        let (certificate, secret) = parts.ok_or(format!("its code is cut short or damaged; {WAY_OUT}"))?;
        Ok(Self { place: place.to_owned(), certificate, secret })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let code = URL_SAFE_NO_PAD.encode([&self.certificate[..], &self.secret].concat());
        write!(formatter, "{}/{code}", self.place)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/…", self.place)
    }
}

#[cfg(test)]
mod tests {
    use fusee_math::Random;

    use super::*;

    #[test]
    fn an_address_survives_being_pasted_and_a_damaged_one_is_refused_without_its_secret() {
        let mut random = Random::new(1);
        for place in ["127.0.0.1:7777", "[::1]:1", "play.example:65535"].repeat(20) {
            let mut byte = |_| random.bits() as u8;
            let (certificate, secret) = (std::array::from_fn(&mut byte), std::array::from_fn(&mut byte));
            let address = Address { place: place.into(), certificate, secret };
            let text = address.to_string();
            let (start, end) = text.split_at(random.range(1..text.len()));
            for pasted in [format!(" {text}\r\n"), format!("“{text}”."), format!("{start}\n{end}")] {
                assert_eq!(pasted.parse::<Address>().unwrap(), address);
            }
            let error = start.parse::<Address>().unwrap_err().to_string();
            assert!(error.contains("copy all of it") && !error.contains(place), "{error}");
        }
        for place in ["a@b:1", "a:1#", "a", ":1", "a:+1", "a:65536", "a?b:1"] {
            assert!(Address::check_place(place).is_err(), "{place}");
        }
    }
}
