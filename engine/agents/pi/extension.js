export default function (pi) {
  let source = '';
  let heldUp = false;

  const call = (event, { sessionManager: session, cwd }, fields) =>
    ask(event, { session_id: session.getSessionId(), transcript_path: session.getSessionFile(), cwd, ...fields });
  const message = (content) => ({ customType: 'membridge', content, display: false });

  pi.on('session_start', (_, { sessionManager }) => {
    source = sessionManager.getEntries().some((entry) => entry.type === 'message') ? 'resume' : 'startup';
  });

  pi.on('session_compact', () => {
    source = 'compact';
  });

  pi.on('before_agent_start', async ({ prompt }, context) => {
    const brief = source ? await call('SessionStart', context, { source }) : '';
    source = '';
    heldUp = false;
    const text = [brief, await call('UserPromptSubmit', context, { prompt })].filter(Boolean).join('\n');
    return text ? { message: message(text) } : undefined;
  });

  pi.on('tool_result', async ({ toolName, input, content, isError }, context) => {
    const isShell = ['bash', 'powershell'].includes(toolName);
    if (!isShell && (isError || !['read', 'edit', 'write'].includes(toolName))) return undefined;
    const output = content.map((part) => part.text ?? '').join('\n');
    const text = await call('PostToolUse', context, {
      tool_name: toolName,
      tool_input: { path: input.path, command: input.command },
      tool_response: isShell ? { output, exit: Number(isError) } : undefined,
    });
    return text ? { content: [...content, { type: 'text', text }] } : undefined;
  });

  pi.on('agent_before_settle', async ({ entries, outcome }, context) => {
    // A script must keep its answer, so it is never asked for a summary.
    const mustEnd = heldUp || context.mode !== 'tui' || outcome !== 'completed';
    const text = await call('Stop', context, { stop_hook_active: mustEnd });
    if (!text) return undefined;
    heldUp = true;
    return { entries: [...entries, { type: 'custom_message', ...message(text) }], continue: true };
  });
}
