rule_sets:
  llm-tool-schemas:
    - ignore: $[*].tools[*].strict
      reason: SDKs ask for strict tool schemas by themselves
    # Only a text is `>= ''`, so a parameter that is itself named `title` stays.
    - ignore:
        - $[*].tools[*].parameters.title
        - $[*].tools[*].parameters..['properties','$defs','anyOf'][?@.title>=''].title
      reason: SDKs make titles from the names of parameters
    # Closing an object that names no keys would leave the model nothing to put in it.
    - ignore:
        - $[*].tools[?@.parameters.additionalProperties==false].parameters.additionalProperties
        - $[*].tools[*]..[?@.additionalProperties==false && length(@.properties)>0].additionalProperties
      reason: A strict schema must close its objects
    - ignore: $[*].tools[?length(@.parameters.required)==0].parameters.required
      reason: An empty `required` requires nothing

  llm-nulls:
    - ignore:
        - $[*].settings[?@==null]
        - $[*][?length(@.responses_text)==count(@.responses_text[?@==null])].responses_text
        - $[*][?length(@.responses_reasoning)==count(@.responses_reasoning[?@==null])].responses_reasoning
        - $[*]['instructions','tools','turns'][*][?@==null]
        - $[*].turns[*]['content','calls'][*][?@==null]
      reason: A field that is null is as good as absent
    - ignore: ["$[*].tools[?@.description==''].description", "$[*].turns[?@.calls].content[?@.text=='']"]
      reason: A tool without a description, or a call without words, may have an empty text

  llm-defaults:
    - ignore:
        - $[*][?@.temperature==1].temperature
        - $[*][?@.top_p==1].top_p
        - $[*][?@.tool_choice=='auto'].tool_choice
        - $[*][?@.parallel_tool_calls==true].parallel_tool_calls
        - $[*][?@.service_tier=='auto'].service_tier
        - $[*][?@.response_format.type=='text'].response_format
        - $[*][?length(@.metadata)==0].metadata
        - $[*][?@.chat_n==1].chat_n
        - $[*][?@.chat_frequency_penalty==0].chat_frequency_penalty
        - $[*][?@.chat_presence_penalty==0].chat_presence_penalty
        - $[*][?@.chat_logprobs==false].chat_logprobs
        - $[*][?length(@.responses_include)==0].responses_include
        - $[*][?@.responses_truncation=='disabled'].responses_truncation
        - $[*][?@.responses_background==false].responses_background
        - $[*].turns[?@.messages_is_error==false].messages_is_error
        - $[*].turns[*].content[?@.detail=='auto'].detail
      reason: A setting at its default is as good as absent

  llm-echoes:
    - ignore:
        - $[*].turns[?@.role=='assistant'].responses_id
        - $[*].turns[?@.responses_status=='completed'].responses_status
        - $[*].turns[?length(@.chat_annotations)==0].chat_annotations
        - $[*].turns[*].calls[*]['responses_id','chat_index']
        - $[*].turns[*].calls[?@.responses_status=='completed'].responses_status
        - $[*].turns[*].calls[?@.messages_caller.type=='direct'].messages_caller
        - $[*].turns[*].content[?length(@.responses_annotations)==0].responses_annotations
        - $[*].turns[*].content[?length(@.responses_logprobs)==0].responses_logprobs
      reason: SDKs send a reply back with its item ids, its status and its empty lists

  llm-streaming:
    - ignore: ["$[*].settings.stream", "$[*][?@.stream==true].chat_stream_options"]
      reason: The model is asked the same, whether or not its reply is streamed

  llm-sdks:
    - use: [llm-tool-schemas, llm-nulls, llm-defaults, llm-echoes, llm-streaming]
