//! Hosts as the user lists them, and which addresses are public.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use reqwest::Url;

/// `api.example.com`, `*.example.com` or `localhost:8080`. Without a port it stands for every port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Host {
    name: String,
    port: Option<u16>,
    has_wildcard: bool,
}

impl Host {
    pub fn of(url: &Url) -> Host {
        Host { name: url.host_str().unwrap_or_default().to_owned(), port: url.port(), has_wildcard: false }
    }

    pub fn covers(&self, url: &Url) -> bool {
        let before = url.host_str().and_then(|name| name.strip_suffix(&self.name));
        before.is_some_and(|before| if self.has_wildcard { before.ends_with('.') } else { before.is_empty() })
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

impl FromStr for Host {
    type Err = &'static str;

    /// The text is not quoted back, since it may be a secret that was pasted in the wrong place.
    fn from_str(text: &str) -> Result<Host, &'static str> {
        let text = text.trim();
        let bare = text.strip_prefix("*.").unwrap_or(text);
        let url =
            Url::parse(&format!("http://{bare}")).ok().filter(|_| !bare.contains(['/', '@', '?', '#', '*', '\\']));
        let url = url.ok_or("Write a host as api.example.com, *.example.com or localhost:8080, with nothing more.")?;
        let port = bare.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        Ok(Host { port, has_wildcard: bare != text, ..Host::of(&url) })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.has_wildcard { "*." } else { "" }, self.name)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

/// The address that `url` gives in place of a name. Parsing has already undone spellings such as `0x7f.1`.
pub fn literal_address(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok()
}

pub fn is_local(url: &Url) -> bool {
    url.host_str() == Some("localhost") || literal_address(url).is_some_and(|address| address.is_loopback())
}

pub fn is_public(address: IpAddr) -> bool {
    let embedded = |high: u16, low: u16| is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into());
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_reserved =
                matches!(v4.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_reserved || v4.is_private() || v4.is_loopback() || v4.is_link_local() || v4.is_documentation())
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 and 6to4 lead to the IPv4 address inside them.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => embedded(high, low),
            [0x2001, 0..0x200 | 0xdb8, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(host: &str, url: &str) -> bool {
        host.parse::<Host>().unwrap().covers(&url.parse().unwrap())
    }

    #[test]
    fn a_host_covers_itself_and_no_lookalike() {
        assert!(covers("API.example.com", "https://api.example.com:8443/a"));
        assert!(covers("*.example.com", "https://a.b.example.com") && covers("example.com:80", "http://example.com"));
        for url in ["https://badexample.com", "https://example.com.other.test", "https://example.com@other.test"] {
            assert!(!covers("example.com", url) && !covers("*.example.com", url), "{url}");
        }
        assert!(!covers("example.com", "https://a.example.com") && !covers("example.com:80", "https://example.com"));
        assert!(["", "*", "https://example.com", "me@example.com"].iter().all(|text| text.parse::<Host>().is_err()));
    }

    #[test]
    fn a_private_address_is_not_public_however_it_is_spelled() {
        let is_open = |host: &str| is_public(literal_address(&format!("http://{host}").parse().unwrap()).unwrap());
        let private = "127.0.0.1 0x7f.1 2130706433 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 \
                       224.0.0.1 [::1] [::] [::ffff:10.0.0.1] [fe80::1] [fd00::1] [64:ff9b::a00:1] [2002:7f00:1::]";
        private.split(' ').for_each(|host| assert!(!is_open(host), "{host}"));
        assert!(["93.184.216.34", "172.32.0.1", "[2606:2800::1]", "[64:ff9b::5db8:d822]"].into_iter().all(is_open));
    }
}
