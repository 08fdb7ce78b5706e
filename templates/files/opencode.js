// Written by "errlog init", which also updates it. It passes OpenCode's events
// to errlog, and does nothing where errlog is not installed.
import { execFile } from "node:child_process";

const [program, ...args] = "errlog hook agent --host opencode".split(" ");

// A failure gives an empty reply, so that it never stops a tool.
function ask(payload) {
  return new Promise((resolve) => {
    const done = (_, stdout) => resolve(stdout);
    const child = execFile(program, args, { timeout: 10000 }, done);
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));
}

export const Errlog = async ({ directory }) => {
  const send = (hook_event_name, session_id, fields) =>
    ask({ hook_event_name, session_id, cwd: directory, ...fields });
  const starts = new Map();
  return {
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID) return;
      if (!starts.has(sessionID)) {
        starts.set(sessionID, send("SessionStart", sessionID));
      }
      const { context } = await starts.get(sessionID);
      if (context) output.system.push(context);
    },
    "tool.execute.before": async ({ tool, sessionID }, output) => {
      const call = { tool_name: tool, tool_input: output.args };
      const { denial } = await send("PreToolUse", sessionID, call);
      if (denial) throw new Error(denial);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const result = { output: output.output, exitCode: output.metadata?.exit };
      const call = { tool_name: tool, tool_input: args, tool_response: result };
      const { context } = await send("PostToolUse", sessionID, call);
      if (context) output.output += "\n\n" + context;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") starts.delete(properties.sessionID);
    },
  };
};
