//! The names of months and weekdays in English, German, French, Spanish, Portuguese, Italian and Dutch.

/// Each month's names, and those of its abbreviations that are not the start of a name.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari fevrier",
    "march märz mars marzo março maart maerz mrz mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus aout",
    "september septembre septiembre setiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre decembre",
];
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday \
    montag dienstag mittwoch donnerstag freitag samstag sonntag \
    lundi mardi mercredi jeudi vendredi samedi dimanche \
    lunes martes miércoles jueves viernes sábado domingo \
    segunda terça quarta quinta sexta feira \
    lunedì martedì mercoledì giovedì venerdì sabato domenica \
    maandag dinsdag woensdag donderdag vrijdag zaterdag zondag";

/// The month, from 1, that a word names in full or shortened. `jui` could be two, and names none.
pub(crate) fn month(word: &str) -> Option<i8> {
    let word = folded(word, 3)?;
    let mut named = (1..).zip(MONTHS).filter(|(_, names)| starts_one_of(names, &word));
    named.next().filter(|_| named.next().is_none()).map(|(month, _)| month)
}

pub(crate) fn is_weekday(word: &str) -> bool {
    folded(word, 2).is_some_and(|word| starts_one_of(WEEKDAYS, &word))
}

fn folded(word: &str, shortest: usize) -> Option<String> {
    (word.starts_with(char::is_alphabetic) && word.chars().count() >= shortest).then(|| word.to_lowercase())
}

fn starts_one_of(names: &str, word: &str) -> bool {
    names.split(' ').any(|name| name.starts_with(word))
}
