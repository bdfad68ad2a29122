//! The words that stand for a choice on the command line and in Python.

/// A word that names none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{word:?} is not one of {choices}")]
pub struct UnknownName {
    pub(crate) word: String,
    pub(crate) choices: String,
}

/// Gives an enum `ALL`, `name`, `Display` and `FromStr`.
macro_rules! named {
    ($type:ident, $flag:literal, [$($variant:ident => $name:literal),+]) => {
        impl $type {
            /// Every choice.
            pub const ALL: &[$type] = &[$($type::$variant),+];

            #[doc = concat!("The word that `", $flag, "` takes.")]
            pub const fn name(self) -> &'static str {
                match self {
                    $($type::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::names::UnknownName;

            fn from_str(word: &str) -> Result<$type, $crate::names::UnknownName> {
                let found = $type::ALL.iter().copied().find(|choice| choice.name() == word);
                found.ok_or_else(|| $crate::names::UnknownName { word: word.to_owned(), choices: [$($name),+].join(", ") })
            }
        }
    };
}

pub(crate) use named;
