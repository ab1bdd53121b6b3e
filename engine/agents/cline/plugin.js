let session = {};
let started = false;

const call = (event, fields) => ask(event, { ...session, ...fields });
const context = (texts) => (texts.some(Boolean) ? { appendContext: texts.filter(Boolean).join('\n') } : undefined);

// One call of Cline's may run several commands or read several files.
const uses = ({ toolCall: { toolName }, input, result }) => {
  if (toolName === 'editor') return result.output?.success ? [{ tool_name: 'edit', tool_input: { path: input.path } }] : [];
  if (toolName === 'apply_patch') return [{ tool_name: toolName, tool_input: { command: input.input ?? input } }];
  if (toolName === 'read_files') return (input.files ?? []).map((file) => ({ tool_name: 'read', tool_input: file }));
  if (toolName !== 'run_commands' || !Array.isArray(result.output)) return [];
  return result.output.map(({ query, result: output, success }) => ({
    tool_name: 'bash',
    tool_input: { command: query },
    tool_response: { output, exit: success ? 0 : 1 },
  }));
};

export default {
  name: 'membridge',
  manifest: { capabilities: ['hooks'] },
  setup(_, { session: { sessionId } = {}, cwd, workspaceInfo }) {
    session = { session_id: sessionId, cwd: cwd ?? workspaceInfo?.rootPath };
  },
  hooks: {
    async beforeRun({ snapshot }) {
      if (snapshot.parentAgentId) return undefined;
      const brief = started ? '' : await call('SessionStart');
      started = true;
      const last = snapshot.messages.at(-1);
      const typed = last?.role === 'user' ? last.content.map((part) => part.text ?? '').join('\n') : '';
      return context([brief, await call('UserPromptSubmit', { prompt: typed.replace(/<\/?user_input[^>]*>/g, '') })]);
    },
    async afterTool(event) {
      const agent_id = event.snapshot.parentAgentId ? event.snapshot.agentId : '';
      const texts = [];
      for (const use of uses(event)) texts.push(await call('PostToolUse', { agent_id, ...use }));
      return context(texts);
    },
    // A plugin cannot make the agent go on, so no summary is asked for.
    async afterRun({ snapshot }) {
      if (!snapshot.parentAgentId) await call('Stop', { stop_hook_active: true });
    },
  },
};
