//! Macros that keep vector code straight and inlined.

/// Compiles `$body` as a function of its own, with the instruction set of `$simd` switched on.
///
/// Whatever the body calls must be `#[inline(always)]`, or it is compiled for the baseline CPU and runs far slower.
macro_rules! kernel {
    ($simd:expr, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

/// `[body; 3]`, with `$i` running over 0, 1 and 2. Unlike `array::from_fn`, it leaves no closure to inline.
macro_rules! three {
    (|$i:ident| $body:expr) => {
        [
            {
                let $i: usize = 0;
                $body
            },
            {
                let $i: usize = 1;
                $body
            },
            {
                let $i: usize = 2;
                $body
            },
        ]
    };
}

/// `[body; 2]`, likewise.
macro_rules! both {
    (|$i:ident| $body:expr) => {
        [
            {
                let $i: usize = 0;
                $body
            },
            {
                let $i: usize = 1;
                $body
            },
        ]
    };
}

pub(super) use {both, kernel, three};
