//! Undoes the escapes that a web page or XML puts into plain text.
//!
//! Not by a crate, since a table of all 2,000 names adds 20 kB to the page, and what escapes a log uses only these.

const NAMED: [(&str, char); 6] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", '\u{a0}')];

/// An `&` that starts no entity stays as it is.
pub fn without_entities(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let entity = piece.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest)));
        let (first, rest) = entity.unwrap_or(('&', piece));
        plain.push(first);
        plain.push_str(rest);
    }
    plain
}

fn character(name: &str) -> Option<char> {
    let Some(number) = name.strip_prefix('#') else {
        return NAMED.iter().find(|(known, _)| *known == name).map(|&(_, character)| character);
    };
    let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, radix).ok()?).filter(|&character| character != '\0')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoes_each_escape_once_and_leaves_the_rest() {
        assert_eq!(without_entities("f&lt;T&amp;&gt;(&#39;&#xE9;&quot;) &amp;lt;"), "f<T&>('é\") &lt;");
        let plain = "a && b; &x; &#; &#0; &#xD800; &";
        assert_eq!(without_entities(plain), plain);
    }
}
