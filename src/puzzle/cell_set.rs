//! Sets of cells.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::geometry::{Cell, Unit, ones};

/// Bit `i` is cell `i`. It iterates in row order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellSet(u128);

impl CellSet {
    pub const EMPTY: CellSet = CellSet(0);
    pub const ALL: CellSet = CellSet((1 << 81) - 1);

    #[inline]
    pub fn of(cell: Cell) -> CellSet {
        CellSet(1 << cell.index())
    }

    /// Tests every cell into a byte, which vectorises, then packs eight bytes into bits with one multiplication.
    #[inline]
    pub fn matching<T: Copy>(cells: &[T], test: impl Fn(T) -> bool) -> CellSet {
        let mut flags = [0; 88];
        for (flag, &cell) in flags.iter_mut().zip(cells) {
            *flag = u8::from(test(cell));
        }
        let mut bytes = [0; 16];
        for (byte, &eight) in bytes.iter_mut().zip(flags.as_chunks().0) {
            *byte = (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        }
        CellSet(u128::from_le_bytes(bytes))
    }

    #[inline]
    pub fn has(self, cell: Cell) -> bool {
        self.0 >> cell.index() & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its cell, if it has exactly one.
    #[inline]
    pub fn only(mut self) -> Option<Cell> {
        self.next().filter(|_| self.is_empty())
    }

    /// The cells that see every one of these.
    pub fn common_peers(self) -> CellSet {
        self.fold(CellSet::ALL, |common, cell| common & cell.peers())
    }

    /// The cells that see two or more of these.
    pub fn seeing_two(self) -> CellSet {
        let mut once = CellSet::EMPTY;
        let mut twice = CellSet::EMPTY;
        for cell in self {
            twice |= once & cell.peers();
            once |= cell.peers();
        }
        twice
    }

    /// The units that have every one of these, boxes first.
    pub fn common_units(self) -> impl Iterator<Item = Unit> {
        let units = self.take(1).flat_map(|cell| cell.units().into_iter().rev());
        units.filter(move |unit| (self - unit.set()).is_empty())
    }
}

impl Iterator for CellSet {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let cell = (self.0 != 0).then_some(Cell::at(self.0.trailing_zeros() as usize));
        self.0 &= self.0.wrapping_sub(1);
        cell
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        cells.into_iter().fold(CellSet::EMPTY, |set, cell| set | CellSet::of(cell))
    }
}

impl BitAnd for CellSet {
    type Output = CellSet;

    fn bitand(self, other: CellSet) -> CellSet {
        CellSet(self.0 & other.0)
    }
}

impl BitOr for CellSet {
    type Output = CellSet;

    fn bitor(self, other: CellSet) -> CellSet {
        CellSet(self.0 | other.0)
    }
}

impl BitOrAssign for CellSet {
    fn bitor_assign(&mut self, other: CellSet) {
        self.0 |= other.0;
    }
}

impl Sub for CellSet {
    type Output = CellSet;

    fn sub(self, other: CellSet) -> CellSet {
        CellSet(self.0 & !other.0)
    }
}

impl Cell {
    /// The 20 cells that it *sees*: those that share a unit with it.
    #[inline]
    pub(crate) fn peers(self) -> CellSet {
        CellSet(PEERS[self.index()])
    }
}

impl Unit {
    #[inline]
    pub(crate) fn set(self) -> CellSet {
        CellSet(UNITS[self.index()])
    }

    /// Its cells at some positions, as bits.
    pub(crate) fn select(self, positions: u16) -> CellSet {
        ones(positions.into()).map(|position| self.cells()[position]).collect()
    }

    /// The cells of some units, as bits.
    pub(crate) fn union(units: u32) -> CellSet {
        ones(units.into()).fold(CellSet::EMPTY, |cells, index| cells | Unit::at(index).set())
    }
}

static UNITS: [u128; 27] = {
    let mut units = [0; 27];
    let mut entry = 0;
    while entry < 27 * 9 {
        units[entry / 9] |= 1 << Unit::at(entry / 9).cells()[entry % 9].index();
        entry += 1;
    }
    units
};

static PEERS: [u128; 81] = {
    let mut peers = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        let [row, column, block] = Cell::at(cell).units();
        peers[cell] = (UNITS[row.index()] | UNITS[column.index()] | UNITS[block.index()]) & !(1 << cell);
        cell += 1;
    }
    peers
};
