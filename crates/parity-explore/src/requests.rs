//! The requests of an input for a server, and the texts in them that edits change.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use parity_config::scenario::InputContent;
use parity_config::scenario::http::{Body, HttpStep, Pairs, Request, ResponseExpect};

/// A request, or a restart. Its body may be marked as JSON though an edit has broken it.
#[derive(Debug, Clone)]
pub(crate) struct Step(pub(crate) HttpStep);

/// Where a request has text. The numbers are positions in its lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Path,
    Query(usize),
    Header(usize),
    Form(usize),
    Part(usize),
    Body,
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.0.identity() == other.0.identity()
    }
}

impl Eq for Step {}

impl Hash for Step {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.identity().0.hash(state);
    }
}

impl From<Request> for Step {
    fn from(request: Request) -> Self {
        Self(HttpStep::Request(Request { expect: ResponseExpect::default(), ..request }.into()))
    }
}

impl Step {
    pub(crate) fn of(step: &HttpStep) -> Self {
        step.request().map_or(Self(HttpStep::Restart), |request| request.clone().into())
    }

    pub(crate) fn request(&self) -> Option<&Request> {
        self.0.request()
    }

    pub(crate) fn request_mut(&mut self) -> Option<&mut Request> {
        if let HttpStep::Request(request) = &mut self.0 { Some(request) } else { None }
    }

    pub(crate) fn fields(&self) -> Vec<Field> {
        let Some(request) = self.request() else { return Vec::new() };
        let mut fields = vec![Field::Path];
        fields.extend((0..request.query.len()).map(Field::Query));
        fields.extend((0..request.headers.len()).map(Field::Header));
        match &request.body {
            Body::Form(pairs) => fields.extend((0..pairs.len()).map(Field::Form)),
            Body::Multipart(parts) => fields.extend((0..parts.len()).map(Field::Part)),
            _ => fields.push(Field::Body),
        }
        fields.retain(|field| self.get(*field).is_some());
        fields
    }

    pub(crate) fn get(&self, field: Field) -> Option<&[u8]> {
        fn value(pairs: &Pairs, index: usize) -> Option<&[u8]> {
            pairs.get(index).map(|(_, value)| value.as_bytes())
        }
        let request = self.request()?;
        let content = match (field, &request.body) {
            (Field::Path, _) => return Some(request.path.as_bytes()),
            (Field::Query(index), _) => return value(&request.query, index),
            (Field::Header(index), _) => return value(&request.headers, index),
            (Field::Form(index), Body::Form(pairs)) => return value(pairs, index),
            (Field::Body, Body::Json(json)) => return Some(json.as_bytes()),
            (Field::Part(index), Body::Multipart(parts)) => &parts.get(index)?.content,
            (Field::Body, Body::Raw(content)) => content,
            _ => return None,
        };
        match content {
            InputContent::Text(text) => Some(text.as_bytes()),
            InputContent::Bytes(bytes) => Some(bytes),
            InputContent::File(_) => None,
        }
    }

    /// `None` if a scenario file could not hold these bytes there.
    pub(crate) fn set(&mut self, field: Field, bytes: Vec<u8>) -> Option<()> {
        let request = self.request_mut()?;
        let text = |bytes| String::from_utf8(bytes).ok();
        match (field, &mut request.body) {
            (Field::Path, _) => {
                let keeps_start =
                    |path: &String| path.get(..1) == request.path.get(..1) && path.trim() == path;
                request.path = text(bytes).filter(|path| keeps_start(path) && !path.contains('\0'))?;
            }
            (Field::Query(index), _) => request.query.get_mut(index)?.1 = text(bytes)?,
            (Field::Header(index), _) => {
                let is_line = |value: &String| !value.contains(char::is_control) && value.trim() == value;
                request.headers.get_mut(index)?.1 = text(bytes).filter(is_line)?;
            }
            (Field::Form(index), Body::Form(pairs)) => pairs.get_mut(index)?.1 = text(bytes)?,
            (Field::Part(index), Body::Multipart(parts)) => parts.get_mut(index)?.content = bytes.into(),
            (Field::Body, Body::Json(json)) => *json = text(bytes)?,
            (Field::Body, Body::Raw(content)) => *content = bytes.into(),
            _ => return None,
        }
        Some(())
    }
}

/// Whether they send something, and use no variable before it is saved. Those that the `seed` uses so come from its case.
pub(crate) fn can_be_sent(steps: &[Step], seed: &[Step]) -> bool {
    let given = unsaved(seed);
    steps.iter().any(|step| step.request().is_some()) && unsaved(steps).is_subset(&given)
}

fn unsaved(steps: &[Step]) -> HashSet<String> {
    let (mut saved, mut unsaved) = (HashSet::new(), HashSet::new());
    for request in steps.iter().filter_map(Step::request) {
        unsaved.extend(request.variables().into_iter().filter(|name| !saved.contains(name)));
        saved.extend(request.save.iter().map(|save| save.name.clone()));
    }
    unsaved
}

/// As a case has them. A value that nothing uses is not saved, since legacy's lacking it would end the comparison.
pub(crate) fn to_send(steps: &[Step]) -> Vec<HttpStep> {
    let (mut steps, mut used) = (steps.to_vec(), HashSet::new());
    for request in steps.iter_mut().rev().filter_map(Step::request_mut) {
        request.save.retain(|save| used.remove(&save.name));
        used.extend(request.variables());
        if let Body::Json(json) = &mut request.body
            && !Body::can_be_written_as_json(json)
        {
            request.body = Body::Raw(InputContent::Text(std::mem::take(json)));
            if !request.has_header("content-type") {
                request.headers.push(("content-type".to_owned(), "application/json".to_owned()));
            }
        }
    }
    steps.into_iter().map(|step| step.0).collect()
}

/// Its method and the first segment of its path, as in `PUT /orders`.
pub(crate) fn route(request: &Request) -> String {
    let mut segments = request.path.split(['/', '?']).filter(|segment| !segment.is_empty());
    format!("{} /{}", request.method, segments.next().unwrap_or_default())
}
