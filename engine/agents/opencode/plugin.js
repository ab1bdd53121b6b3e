export const MemBridge = async ({ client, directory }) => {
  const started = new Set();
  const compacted = new Set();
  const heldUp = new Set();
  const parents = new Map();

  const call = (event, session, fields) => ask(event, { session_id: session, cwd: directory, ...fields });

  return {
    'chat.message': async ({ sessionID }, { message, parts }) => {
      const prompt = parts.filter((part) => part.type === 'text' && !part.synthetic).map((part) => part.text).join('\n');
      if (!prompt || parents.has(sessionID)) return;
      const source = compacted.delete(sessionID) ? 'compact' : 'startup';
      const brief = source === 'startup' && started.has(sessionID) ? '' : await call('SessionStart', sessionID, { source });
      started.add(sessionID);
      const text = [brief, await call('UserPromptSubmit', sessionID, { prompt })].filter(Boolean).join('\n');
      if (text) parts.push({ id: `${parts.at(-1).id}m`, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },
    'tool.execute.after': async ({ tool, sessionID, args }, result) => {
      if (!['read', 'edit', 'write', 'apply_patch', 'bash'].includes(tool)) return;
      const text = await call('PostToolUse', parents.get(sessionID) ?? sessionID, {
        agent_id: parents.has(sessionID) ? sessionID : '',
        tool_name: tool,
        tool_input: { file_path: args.filePath, command: args.patchText ?? args.command },
        tool_response: tool === 'bash' ? { output: result.output, exit: result.metadata?.exit } : undefined,
      });
      if (text) result.output += `\n\n${text}`;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === 'session.created' && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      const id = properties?.sessionID;
      if (type === 'session.compacted') compacted.add(id);
      if (type !== 'session.idle' || !started.has(id)) return;
      // `opencode run` must keep its answer, so it is never asked for a summary.
      const text = await call('Stop', id, { stop_hook_active: heldUp.delete(id) || process.argv.includes('run') });
      if (!text) return;
      heldUp.add(id);
      await client.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text, synthetic: true }] } });
    },
  };
};
