//! Finds the paths at which two structured values differ.

use std::cmp::Ordering;
use std::fmt::Write;

use crate::text::unequal_runs;
use crate::value::{Value, write_quoted};
use crate::{Difference, Differences};

pub(crate) fn compare(legacy: &Value<'_>, candidate: &Value<'_>) -> Differences {
    let mut walk = Walk { path: "$".to_owned(), found: Differences::default() };
    walk.pair(Some(legacy), Some(candidate));
    walk.found
}

struct Walk {
    path: String,
    found: Differences,
}

impl Walk {
    fn pair<'a>(&mut self, legacy: Option<&Value<'a>>, candidate: Option<&Value<'a>>) {
        match (legacy, candidate) {
            (Some(Value::Array(legacy)), Some(Value::Array(candidate))) => self.arrays(legacy, candidate),
            (Some(Value::Object(legacy)), Some(Value::Object(candidate))) => self.objects(legacy, candidate),
            _ if legacy == candidate => {}
            _ => self.found.push(|| {
                let [legacy, candidate] =
                    [legacy, candidate].map(|value| value.map(|v| v.to_json().into_bytes()));
                Difference::new(&self.path, legacy.as_deref(), candidate.as_deref())
            }),
        }
    }

    fn arrays<'a>(&mut self, legacy: &[Value<'a>], candidate: &[Value<'a>]) {
        let parent = self.path.len();
        for (mut old, mut new) in unequal_runs(legacy, candidate) {
            loop {
                let (old, new) = (old.next(), new.next());
                let Some(index) = old.or(new) else { break };
                let _ = write!(self.path, "[{index}]");
                self.pair(old.map(|at| &legacy[at]), new.map(|at| &candidate[at]));
                self.path.truncate(parent);
            }
        }
    }

    fn objects<'a>(&mut self, legacy: &[(&[u8], Value<'a>)], candidate: &[(&[u8], Value<'a>)]) {
        let parent = self.path.len();
        let (mut legacy, mut candidate) = (legacy.iter().peekable(), candidate.iter().peekable());
        loop {
            let order = match (legacy.peek(), candidate.peek()) {
                (Some((old, _)), Some((new, _))) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            let (old, new) = (legacy.next_if(|_| order.is_le()), candidate.next_if(|_| order.is_ge()));
            let Some((key, _)) = old.or(new) else { break };
            push_key(&mut self.path, key);
            self.pair(old.map(|(_, value)| value), new.map(|(_, value)| value));
            self.path.truncate(parent);
        }
    }
}

fn push_key(path: &mut String, key: &[u8]) {
    let is_name = key.first().is_some_and(|first| !first.is_ascii_digit())
        && key.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    if is_name {
        path.push('.');
        path.extend(key.iter().copied().map(char::from));
    } else {
        path.push('[');
        write_quoted(key, '\'', path);
        path.push(']');
    }
}
