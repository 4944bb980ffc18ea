//! From the characters of any keyboard or editor to plain ones.

/// The same text with `\n` for every line break, spaces for quotes, and ASCII digits and punctuation.
pub(super) fn simplify(text: &str) -> String {
    let mut simple = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        match character {
            '\r' if rest.peek() == Some(&'\n') => {}
            // Escapes that a shell or a string literal left as they were typed.
            '\\' if rest.next_if(|&next| next == 'n' || next == 'r').is_some() => simple.push('\n'),
            '\\' if rest.next_if_eq(&'t').is_some() => simple.push('\t'),
            _ => simple.extend(plain(character)),
        }
    }
    simple
}

/// What `character` stands for; nothing if it is invisible.
fn plain(character: char) -> Option<char> {
    let offset = |from: char, to: char| char::from_u32(character as u32 - from as u32 + to as u32);
    Some(match character {
        '"' | '\'' | '`' => ' ',
        ' '..='~' | '\t' | '\n' => character,
        '！'..='～' => return offset('！', '!').and_then(plain),
        '٠'..='٩' => return offset('٠', '0'),
        '۰'..='۹' => return offset('۰', '0'),
        '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' => return None,
        '\u{2060}'..='\u{2069}' | '\u{FE0E}' | '\u{FE0F}' | '\u{FEFF}' => return None,
        '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '‘'..='‟' | '«' | '»' | '「' | '」' => ' ',
        '。' | '｡' | '·' | '•' | '・' => '.',
        '、' | '､' | '،' => ',',
        '【' => '[',
        '】' => ']',
        '×' => 'x',
        '￩'..='￬' => return offset('￩', '←'),
        '‐'..='―' | '−' | 'ー' => '-',
        '□' | '■' | '␣' | '⬜' | '⬛' => '_',
        '│' | '┃' | '║' | '┆' | '┊' | '¦' => '|',
        '─'..='╿' => '+',
        _ if character.is_whitespace() => ' ',
        _ => character,
    })
}
