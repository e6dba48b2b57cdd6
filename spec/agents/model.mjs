// A scripted model on loopback, in the four dialects that the clients speak. The user's message names the script.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const textOf = (content) => (Array.isArray(content) ? content.map(({ text }) => text ?? "").join("\n") : content);
const blocksOf = (messages) =>
  messages
    .filter(({ role }) => role === "user")
    .flatMap(({ content }) => (Array.isArray(content) ? content : [{ type: "text", text: content }]));

// Each reads the user's messages and the tool results from a request, and gives the events of a call or a last reply.
const DIALECTS = {
  "chat/completions": {
    prompts: ({ messages }) => messages.filter(({ role }) => role === "user"),
    results: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
    events(call) {
      const invocation = call && { name: call.name, arguments: JSON.stringify(call.args) };
      const tool_calls = [{ index: 0, id: randomUUID(), type: "function", function: invocation }];
      const choices = [
        { delta: call ? { role: "assistant", tool_calls } : { role: "assistant", content: "done" } },
        { delta: {}, finish_reason: call ? "tool_calls" : "stop" },
      ];
      return [...choices.map((choice) => ({ choices: [{ index: 0, ...choice }] })), "[DONE]"];
    },
  },
  responses: {
    prompts: ({ input }) => input.filter(({ type }) => !type?.startsWith("function_call")),
    results: ({ input }) =>
      input.filter(({ type }) => type === "function_call_output").map(({ output }) => textOf(output)),
    events(call) {
      const id = randomUUID();
      const { namespace, name, args } = call ?? {};
      const item = call
        ? { type: "function_call", call_id: id, namespace, name, arguments: JSON.stringify(args) }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
      return [
        { type: "response.created", response: { id } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id } },
      ];
    },
  },
  messages: {
    prompts: ({ messages }) => blocksOf(messages).filter(({ type }) => type === "text"),
    results: ({ messages }) =>
      blocksOf(messages)
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => textOf(content)),
    events(call) {
      const usage = { input_tokens: 1, output_tokens: 1 };
      const [content_block, delta] = call
        ? [
            { type: "tool_use", id: `toolu_${randomUUID()}`, name: call.name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: "done" },
          ];
      return [
        { type: "message_start", message: { id: randomUUID(), role: "assistant", model: "mock", content: [], usage } },
        { type: "content_block_start", index: 0, content_block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ];
    },
  },
  streamGenerateContent: {
    prompts: ({ contents }) => contents.flatMap(({ parts }) => parts.filter(({ text }) => text)),
    results: ({ contents }) =>
      contents
        .flatMap(({ parts }) => parts.filter((part) => part.functionResponse))
        .map(({ functionResponse: { response } }) => response.output ?? response.error),
    events(call) {
      const part = call ? { functionCall: { name: call.name, args: call.args } } : { text: "done" };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  },
};

export async function startModel() {
  const scripts = [];
  const server = createServer(async (request, response) => {
    const dialect = Object.entries(DIALECTS).find(([name]) => request.url.split("?")[0].endsWith(name))?.[1];
    if (!dialect) return response.writeHead(404).end();
    const body = await json(request);
    const prompts = JSON.stringify(dialect.prompts(body));
    // A client also asks the model for titles and summaries, and then offers it next to no tools.
    const offered = body.tools?.flatMap((tool) => tool.functionDeclarations ?? tool) ?? [];
    const script = offered.length > 2 && scripts.findLast(({ message }) => prompts.includes(message));
    let call;
    if (script) {
      script.request = body;
      script.firstRequest ??= body;
      // A client may later drop old results from its history, so each is kept as the model first saw it.
      if (script.results.length < script.made) script.results.push(dialect.results(body).at(-1));
      call = script.calls[script.made];
      if (call) script.made++;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect.events(typeof call === "function" ? call(script.results) : call)) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.unref();

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /**
     * Calls to make one after another, each {name, args} or a function of the results so far. Send the script's
     * `message`; its `results` fill with what the model reads, and `firstRequest` and `request` are the first and the
     * last that it got.
     */
    script(calls) {
      scripts.push({ message: `SCRIPT ${randomUUID()}`, calls, made: 0, results: [] });
      return scripts.at(-1);
    },
  };
}
