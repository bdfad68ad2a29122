//! A gzip file of any number of members, such as one that was written block by block.

use std::io::{self, BufRead, BufReader, Read};

use sirocco::Format;
use sirocco::inflate::Reader;

/// The decoder is slower near the end of each piece of its input, so the pieces are large.
pub const PIECE_BYTES: usize = 128 << 10;

pub struct Gzip<R> {
    /// The decoder of the current member. It verifies that member's checksum and length.
    member: Option<Reader<BufReader<R>>>,
}

impl<R: Read> Gzip<R> {
    pub fn new(stream: R) -> Gzip<R> {
        Gzip { member: Some(Reader::new(Format::Gzip, BufReader::with_capacity(PIECE_BYTES, stream))) }
    }
}

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() || member.get_mut().fill_buf()?.is_empty() {
                return Ok(count);
            }
            self.member = self.member.take().map(|ended| Reader::new(Format::Gzip, ended.into_inner()));
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use sirocco::deflate::Level;

    use super::*;

    fn unpack(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        Gzip::new(bytes).read_to_end(&mut text).map(|_| text)
    }

    #[test]
    fn every_member_is_read_and_any_cut_or_damage_is_an_error() {
        let parts: [&[u8]; 4] = [b"first member\n", b"", b"third, third, third, third\n", b"last\n"];
        let members = parts.map(|part| sirocco::compress(Format::Gzip, Level::DEFAULT, part));
        let file = members.concat();
        assert_eq!(unpack(&file).unwrap(), parts.concat());
        let is_between_members = |length| (1..members.len()).any(|count| members[..count].concat().len() == length);
        for length in 1..file.len() {
            assert_eq!(unpack(&file[..length]).is_ok(), is_between_members(length), "cut at {length}");
        }
        // A header's time and system are not checked, and make no difference.
        for place in 0..file.len() {
            let mut damaged = file.clone();
            damaged[place] ^= 0x10;
            assert!(unpack(&damaged).ok().is_none_or(|text| text == parts.concat()), "damaged at {place}");
        }
        assert!(unpack(&[&file[..], b"more"].concat()).is_err());
    }
}
