//! Token counts, as each API spells them.

use crate::Dialect;
use crate::json::{Json, object};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// With those that were read from a cache, or written to one.
    pub input: u64,
    pub cache_read: u64,
    pub cache_written: u64,
    /// With those of reasoning.
    pub output: u64,
    pub reasoning: u64,
}

impl Usage {
    /// Anthropic counts cached tokens beside the others, and OpenAI among them. A proxy such as LiteLLM gives both spellings.
    pub fn read(usage: &Json) -> Self {
        let count = |values: &[&Json]| values.iter().filter_map(|it| it.as_u64()).max().unwrap_or(0);
        let [of_chat, of_responses] =
            ["prompt_tokens_details", "input_tokens_details"].map(|key| &usage[key]);
        let cache_read = count(&[
            &of_chat["cached_tokens"],
            &of_responses["cached_tokens"],
            &usage["cache_read_input_tokens"],
        ]);
        let cache_written = count(&[
            &of_chat["cache_write_tokens"],
            &of_responses["cache_write_tokens"],
            &usage["cache_creation_input_tokens"],
        ]);
        let is_among = usage["prompt_tokens"] != Json::Null || of_responses.is_object();
        let beside = if is_among { 0 } else { cache_read.saturating_add(cache_written) };
        Self {
            input: count(&[&usage["prompt_tokens"], &usage["input_tokens"]]).saturating_add(beside),
            cache_read,
            cache_written,
            output: count(&[&usage["completion_tokens"], &usage["output_tokens"]]),
            reasoning: count(&[
                &usage["completion_tokens_details"]["reasoning_tokens"],
                &usage["output_tokens_details"]["reasoning_tokens"],
            ]),
        }
    }

    pub(super) fn write(self, dialect: Dialect) -> Json {
        let Self { input, cache_read, cache_written, output, reasoning } = self;
        let (total, has_cache) = (input.saturating_add(output), cache_read > 0 || cache_written > 0);
        let of_input = object! { "cached_tokens": cache_read, "cache_write_tokens": cache_written };
        let of_output = object! { "reasoning_tokens": reasoning };
        match dialect {
            Dialect::Chat => {
                let usage =
                    object! { "prompt_tokens": input, "completion_tokens": output, "total_tokens": total };
                match has_cache || reasoning > 0 {
                    true => usage
                        .with("prompt_tokens_details", of_input)
                        .with("completion_tokens_details", of_output),
                    false => usage,
                }
            }
            Dialect::Responses => object! {
                "input_tokens": input, "input_tokens_details": of_input,
                "output_tokens": output, "output_tokens_details": of_output, "total_tokens": total,
            },
            Dialect::Messages => {
                let fresh = input.saturating_sub(cache_read).saturating_sub(cache_written);
                let usage = object! { "input_tokens": fresh, "output_tokens": output };
                match has_cache {
                    true => usage
                        .with("cache_read_input_tokens", cache_read)
                        .with("cache_creation_input_tokens", cache_written),
                    false => usage,
                }
            }
        }
    }
}
