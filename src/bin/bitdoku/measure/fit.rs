//! Finding how many grids a contender has time for.

use std::time::Duration;

use anyhow::Result;

use super::contender::Pass;

/// A pass is to work this many times as long as it takes to start, so that start-up is well under a tenth of it.
const WORK_PER_START_UP: u32 = 14;

/// What bounds the passes of one contender.
#[derive(Clone, Copy)]
pub struct Room {
    /// It gets up to so many grids, for as long as its work fits the `slice`.
    pub grids: usize,
    pub slice: Duration,
    /// To dilute its start-up, it may get so many more, and work this long.
    pub most_grids: usize,
    pub longest: Duration,
}

impl Room {
    /// The room of a contender that has no start-up.
    pub fn of(grids: usize, slice: Duration) -> Room {
        Room { grids, slice, most_grids: grids, longest: Duration::ZERO }
    }
}

pub struct Fitted {
    pub count: usize,
    /// The time of the shortest pass.
    pub start_up: Duration,
    /// The last pass, which had `count` grids.
    pub pass: Pass,
}

/// Runs ever longer passes, until one about fills its room.
pub fn fit(room: Room, mut pass: impl FnMut(usize) -> Result<Pass>) -> Result<Fitted> {
    /// A pass that took longer than this is not run again.
    const LONG: Duration = Duration::from_secs(2);
    let mut count = 1;
    let mut start_up = Duration::MAX;
    let mut is_repeat = false;
    loop {
        let done = pass(count)?;
        start_up = start_up.min(done.time);
        let diluting = (start_up * WORK_PER_START_UP).min(room.longest);
        let (aim, most) =
            if count < room.grids { (room.slice.max(diluting), room.grids) } else { (diluting, room.most_grids) };
        let growth = aim.div_duration_f64((done.time - start_up).max(Duration::from_nanos(1)));
        // Wrong answers do not end it, so that all of them are listed.
        if count == most || done.failure.is_some() || (growth < 1.2 && (is_repeat || done.time > LONG)) {
            return Ok(Fitted { count, start_up, pass: done });
        }
        // The machine may have paused, so only two slow passes in a row end it.
        is_repeat = growth < 1.2;
        if !is_repeat {
            count = ((count as f64 * growth.min(8.0)).ceil() as usize).min(most);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    fn count(room: Room, mut milliseconds: impl FnMut(usize) -> usize) -> usize {
        fit(room, |count| Ok(Pass { time: MILLISECOND * milliseconds(count) as u32, ..Pass::default() })).unwrap().count
    }

    #[test]
    fn neither_a_slow_start_nor_one_pause_keeps_the_sample_small() {
        let room = Room::of(100_000, MILLISECOND * 300);
        let usual = count(room, |count| count);
        assert!((250..400).contains(&usual));
        assert_eq!(count(room, |count| 5000 + count), usual);
        let mut passes = 0;
        let with_pause = |count| {
            passes += 1;
            count + if passes == 2 { 900 } else { 0 }
        };
        assert_eq!(count(room, with_pause), usual);
    }

    #[test]
    fn a_process_gets_more_grids_until_its_start_up_is_under_a_tenth() {
        let room = Room { most_grids: 100_000, longest: MILLISECOND * 2000, ..Room::of(10, MILLISECOND * 300) };
        assert!((900..2000).contains(&count(room, |count| 100 + count)));
    }
}
