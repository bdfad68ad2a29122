//! Rows in which bars set the boxes apart, and a space is a blank.

use crate::answer::{Cells, Notation, Token, excerpt};

/// The cells of a row like `| 9 1   |     3 |       |`. Each digit's place between the bars says which cell it is.
pub fn framed_cells(line: &[u8], notation: &Notation) -> Option<Cells> {
    let parts: Vec<&[u8]> = line.split(|&byte| byte == b'|').collect();
    let boxes = match &parts[..] {
        [left, boxes @ .., right]
            if left.trim_ascii().is_empty()
                && right.trim_ascii().is_empty()
                && notation.side.is_multiple_of(boxes.len().max(2))
                && boxes.len() > 1 =>
        {
            boxes
        }
        boxes => boxes,
    };
    let (box_rows, box_columns) = notation.symbols.size().box_shape();
    if ![box_rows, box_columns].contains(&boxes.len()) {
        return None;
    }
    let cells_in_box = notation.side / boxes.len();
    // An inner box has a bar on each side, so it shows the spacing.
    let width = if boxes.len() > 2 { boxes[1].len() } else { boxes[0].len() };
    if width < cells_in_box {
        return None;
    }
    let has_single_spaces = width == 2 * cells_in_box + 1;
    let stride = if has_single_spaces { 2 } else { (width + 1) / cells_in_box };
    let margin = usize::from(width > cells_in_box * stride);

    let mut tokens = vec![Token::Blank; notation.side];
    let mut phase = None;
    let mut stray = None;
    for (index, (text, cells)) in boxes.iter().zip(tokens.chunks_mut(cells_in_box)).enumerate() {
        // The first box may have lost spaces at its start, and the last at its end.
        let mut end = if index == 0 { width.checked_sub(text.len())? } else { 0 };
        if index + 1 < boxes.len() && end + text.len() != width {
            return None;
        }
        for word in text
            .chunk_by(|one, next| notation.has_numbers && stride > 2 && one.is_ascii_digit() && next.is_ascii_digit())
        {
            end += word.len();
            if word == b" " {
                continue;
            }
            let place =
                end.checked_sub(1 + margin).filter(|place| *phase.get_or_insert(place % stride) == place % stride)?;
            let token = notation.item(word);
            // One bad cell is a typing error. With more, or with a blank, the line is something else.
            if token.value() == Some(0) || (token == Token::Bad && stray.replace(excerpt(word)).is_some()) {
                return None;
            }
            *cells.get_mut(place / stride)? = token;
        }
    }
    Some(Cells { tokens, stray })
}
