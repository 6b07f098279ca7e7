//! Finding each row's answer in the reply to a pack.

use rowmill_llm::{Reply, Stop};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::prompt::ids;
use crate::ai::AnswerForm;
use crate::ai::answer::without_thinking;
use crate::journal::Key;

#[derive(Deserialize)]
struct Entry<'a> {
    id: String,
    #[serde(borrow)]
    answer: &'a RawValue,
}

/// For each of `keys`, its answer if there is exactly one that fits `form`, or else what is wrong.
pub fn unpack(reply: &Reply, keys: &[Key], form: &AnswerForm) -> Vec<Result<String, String>> {
    let said = match (&reply.stop, &reply.tool_calls[..]) {
        (Stop::Refused(reason), _) => return vec![Err(format!("the model refused: {reason}")); keys.len()],
        (_, [call]) => call.arguments.as_str(),
        _ => without_thinking(&reply.text).unwrap_or_default(),
    };
    let entries = entries(said);
    let answer = |id: String| match &Vec::from_iter(entries.iter().filter(|entry| entry.id == id))[..] {
        [entry] => {
            form.read_part(entry.answer.get(), reply).map_err(|flaw| format!("its answer was malformed: {flaw}"))
        }
        [] if reply.stop == Stop::Truncated => Err("the reply reached its output limit".to_owned()),
        [] => Err("the reply had no answer with its id".to_owned()),
        _ => Err("the reply had several answers with its id".to_owned()),
    };
    ids(keys).into_iter().map(answer).collect()
}

/// The entries of the first list in `said`, as far as it goes, so that a reply that was cut short is not all lost.
fn entries(said: &str) -> Vec<Entry<'_>> {
    let (mut rest, mut entries) = (said.split_once('[').map(|(_, rest)| rest), Vec::new());
    while let Some(text) = rest {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
        let Some(Ok(value)) = values.next() else { break };
        entries.extend(serde_json::from_str::<Entry>(value.get()));
        rest = text[values.byte_offset()..].trim_start().strip_prefix(',');
    }
    entries
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn however_a_reply_is_shuffled_and_cut_no_row_gets_anothers_answer() {
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..300 {
            let keys: Vec<_> = (0..random.usize(2..30)).map(|_| Key(random.u128(..).to_le_bytes())).collect();
            let text_of = |row: usize| format!("row {row} says \"}}, [{{\" and so on");
            let mut rows: Vec<_> =
                (0..keys.len()).flat_map(|row| vec![row; [0, 1, 1, 1, 2][random.usize(..5)]]).collect();
            random.shuffle(&mut rows);
            let ids = ids(&keys);
            let answers: Value = rows.iter().map(|&row| json!({ "id": ids[row], "answer": text_of(row) })).collect();
            let (mut reply, is_cut) = (Reply::default(), random.bool());
            reply.text = json!({ "answers": answers }).to_string();
            if is_cut {
                reply.text.truncate(random.usize(..reply.text.len()));
            }
            for (row, answer) in unpack(&reply, &keys, &AnswerForm::Text).into_iter().enumerate() {
                assert!(is_cut || answer.is_ok() == (rows.iter().filter(|other| **other == row).count() == 1));
                assert!(answer.is_err() || answer == Ok(json!(text_of(row)).to_string()));
            }
        }
    }
}
