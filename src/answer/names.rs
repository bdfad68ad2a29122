//! What the name of a column, a key or a tag says about what it holds.

/// The kinds of name, in the order in which they prevail: `predicted_solution` is a prediction, `solved_grid` a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// Something about the row, such as `puzzle_id` or `source`.
    Detail,
    Prediction,
    Label,
    Puzzle,
}

/// How surely a name gives a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sureness {
    /// The word has other uses too: a column called `label` may hold `easy`.
    Hint,
    /// The name has the role's word among other words, or is a common word for the role.
    Usual,
    /// The name is the role's own word, such as `puzzle` or `solution`.
    Exact,
}

/// For each kind: its exact words, its usual words, and its hints.
const WORDS: [(Named, [&str; 3]); 4] = [
    (
        Named::Detail,
        [
            "",
            "id uid uuid idx index key hash name title source set split status difficulty level rating grade category \
             type kind tag date time timestamp author url license model seed count num n len length score reason \
             technique version correct valid role channel",
            "",
        ],
    ),
    (
        Named::Prediction,
        ["prediction predicted pred", "completion response reply generation generated guess attempt assistant llm", ""],
    ),
    (Named::Label, ["solution", "answer", "label target gold truth solved expected reference"]),
    (
        Named::Puzzle,
        ["puzzle quiz quizze", "question problem board grid sudoku input given", "prompt instruction user"],
    ),
];

/// What a name such as `data.Puzzles`, `goldSolution` or `model_output` says.
pub fn meaning(name: &str) -> Option<(Named, Sureness)> {
    let last = words(last_part(name));
    let all = words(name);
    if last.len() > 1 && last[0] == "model" && ["output", "answer", "solution"].contains(&last[1].as_str()) {
        return Some((Named::Prediction, Sureness::Usual));
    }
    // A path that ends in just `puzzle` names a puzzle, whatever its earlier parts are.
    if name.contains('.') && meaning(last_part(name)) == Some((Named::Puzzle, Sureness::Exact)) {
        return Some((Named::Puzzle, Sureness::Exact));
    }
    for (named, lists) in WORDS {
        for (list, sureness) in lists.into_iter().zip([Sureness::Exact, Sureness::Usual, Sureness::Hint]) {
            let is_listed = |word: &String| {
                list.split(' ').any(|stem| word == stem || word.strip_suffix('s') == Some(stem) && !stem.is_empty())
            };
            match &last[..] {
                [word] if is_listed(word) => return Some((named, sureness)),
                _ if named == Named::Detail && !last.iter().any(is_listed) => {}
                _ if all.iter().any(is_listed) => return Some((named, sureness.min(Sureness::Usual))),
                _ => {}
            }
        }
    }
    None
}

/// Whether a name is that of a model's turn and no more, as `completion` is. In data for training, that is the label.
pub fn is_reply(name: &str) -> bool {
    matches!(&words(last_part(name))[..], [word] if ["completion", "response", "reply", "assistant"].contains(&word.trim_end_matches('s')))
}

/// The part of a name after its last dot, such as `puzzle` in `data.puzzle`.
pub fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Whether a tag, a key or a column is named as a model's working, in which no grid counts. A maker's affix, as in
/// `seed:think` or `longcat_think`, does not matter.
pub fn is_reasoning(name: &[u8]) -> bool {
    let names = [
        "think",
        "thinking",
        "thought",
        "thoughts",
        "reasoning",
        "reasoning_content",
        "scratchpad",
        "analysis",
        "reason",
        "reflection",
    ];
    let is_known = |part: &[u8]| names.iter().any(|known| part.eq_ignore_ascii_case(known.as_bytes()));
    name.ends_with(b"_think") || name.split(|&byte| byte == b':').any(is_known)
}

/// The words of a name, in lower case.
fn words(name: &str) -> Vec<String> {
    let is_same_word = |left: &u8, right: &u8| {
        left.is_ascii_alphabetic()
            && right.is_ascii_alphabetic()
            && !(left.is_ascii_lowercase() && right.is_ascii_uppercase())
    };
    let runs = name.as_bytes().chunk_by(is_same_word).filter(|run| run[0].is_ascii_alphabetic());
    runs.map(|run| String::from_utf8_lossy(run).to_ascii_lowercase()).collect()
}

/// Whether `wanted` is the name, or either is the last parts of the other, as `puzzle` is of `data.puzzle`.
pub fn is_called(name: &str, wanted: &str) -> bool {
    name.rsplit('.').zip(wanted.rsplit('.')).all(|(part, wanted)| part.eq_ignore_ascii_case(wanted))
}
