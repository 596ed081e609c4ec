//! What a field's name and its value's looks say of it: that it is a credential, or the id of some kind of thing.

const PASSWORD_WORDS: [&str; 7] = ["password", "passwords", "passwd", "passphrase", "passcode", "pwd", "pw"];
const PASSWORD_ENDINGS: [&str; 5] = ["password", "passwd", "pwd", "userpass", "newpass"];
/// With one of these, any value is a credential.
const SECRET_WORDS: &str = "pass pin otp totp cvv cvc secret secrets token jwt csrf xsrf credential credentials \
    authorization authentication auth cookie";
const SECRET_ENDINGS: &str = "token secret apikey apikeys appkey accesskey privatekey sessid jsessionid samlresponse \
    cardnumber mfacode verificationcode recoverycode backupcode";
/// With one of these, a value that looks random is.
const DOUBTFUL_WORDS: &str = "key keys tokens session sessionid sid sig signature hmac nonce ticket assertion verifier \
    reset verify confirm invite activate";
/// A name that ends in one of these only describes a credential.
const DESCRIPTIONS: &str =
    "type name url uri method mode length in at provider count limit expiry expires ttl consent status";
const ID_WORDS: [&str; 7] = ["id", "ids", "uuid", "guid", "pk", "slug", "cursor"];
/// Keys that hold a response's content, and do not say what it is.
const WRAPPERS: [&str; 9] =
    ["data", "items", "results", "result", "rows", "records", "content", "node", "edges"];

/// `list` has blanks between its words.
pub(crate) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

/// In lower case. `orderId`, `order_id` and `order[id]` have the same two.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for next in name.chars().take(100) {
        spaced.extend((was_lower && next.is_ascii_uppercase()).then_some(' '));
        spaced.push(if next.is_ascii_alphabetic() { next.to_ascii_lowercase() } else { ' ' });
        was_lower = next.is_ascii_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// As a variable may be called. A header loses its `x-`.
pub(crate) fn identifier(name: &str) -> String {
    let words = words(name.strip_prefix("x-").unwrap_or(name));
    if words.is_empty() { "value".to_owned() } else { words.join("_") }
}

pub(crate) fn is_password(name: &str) -> bool {
    let words = words(name);
    words
        .iter()
        .any(|word| PASSWORD_WORDS.contains(&&**word) || PASSWORD_ENDINGS.iter().any(|it| word.ends_with(it)))
        && !describes(&words)
}

fn describes(words: &[String]) -> bool {
    words.last().is_some_and(|last| is_among(DESCRIPTIONS, last))
}

pub(crate) fn is_credential(name: &str, value: &str) -> bool {
    let (words, is_random) = (words(name), looks_random(value));
    let (joined, has) = (words.concat(), |list: &str| words.iter().any(|word| is_among(list, word)));
    let is_certain = has(SECRET_WORDS) || SECRET_ENDINGS.split(' ').any(|ending| joined.ends_with(ending));
    // Unlike OAuth's, a coupon's `code` is short, and an order's `state` is a word.
    let is_of_oauth =
        has("code state") && value.len() >= 16 && value.contains(|it: char| it.is_ascii_digit());
    let is_likely = has(DOUBTFUL_WORDS) || is_of_oauth;
    let is_named = (is_certain && (is_random || !is_id(name))) || (is_likely && is_random);
    let is_a_web_token = value.starts_with("eyJ") && value.contains('.') && is_random;
    !["", "true", "false"].contains(&value)
        && (is_password(name) || is_a_web_token || (is_named && !describes(&words) && !has("idempotency")))
}

pub(crate) fn is_session_cookie(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["sess", "sid", "token", "auth", "jwt", "csrf", "remember", "login"].iter().any(|it| name.contains(it))
}

/// Whether two equal values of this kind are hardly equal by chance.
pub(crate) fn looks_random(value: &str) -> bool {
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
    let is_long = value.len() >= 16
        && (has(u8::is_ascii_digit) || (has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase)));
    value.len() >= 8 && (is_mixed || is_long) && !value.contains([' ', '\n', '@'])
}

pub(crate) fn is_id(name: &str) -> bool {
    words(name).last().is_some_and(|last| ID_WORDS.contains(&&**last))
}

/// What a field's value would be the id of: `order` for `order_id`, and for an `id` under `orders` or at `/orders`.
/// `keys` go from the innermost.
pub(crate) fn kind<'a>(keys: impl Iterator<Item = &'a str>, path: &'a str) -> String {
    let segments = path.rsplit('/').filter(|segment| !segment.contains(|it: char| it.is_ascii_digit()));
    let names = keys.filter(|key| !WRAPPERS.contains(key)).chain(segments);
    let last = names.flat_map(|name| words(name).into_iter().rev()).find(|word| !ID_WORDS.contains(&&**word));
    let word = last.unwrap_or_default();
    match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if ["sses", "xes", "ches"].iter().any(|it| word.ends_with(it)) => {
            word[..word.len() - 2].to_owned()
        }
        None => word.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(&word).to_owned(),
    }
}
