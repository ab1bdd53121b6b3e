import { messages } from '../lib/i18n.svelte';

export const t = messages({
  title: ['Search', 'Buscar', 'Buscar'],
  placeholder: [
    'Search asks, outcomes, notes and files',
    'Buscar pedidos, resultados, notas e arquivos',
    'Buscar peticiones, resultados, notas y archivos',
  ],
  hint: [
    'Find anything your agents did, in any project.',
    'Encontre tudo o que seus agentes fizeram, em qualquer projeto.',
    'Encuentra todo lo que hicieron tus agentes, en cualquier proyecto.',
  ],
  nothing: ['Nothing found for “{query}”.', 'Nada encontrado para “{query}”.', 'No hay resultados para «{query}».'],
  corrected: [
    'Showing results for “{query}”',
    'Mostrando resultados para “{query}”',
    'Mostrando resultados de «{query}»',
  ],
  asked: ['Asked:', 'Pedido:', 'Petición:'],
  outcome: ['Outcome:', 'Resultado:', 'Resultado:'],
  changedSince: ['Changed since:', 'Mudou desde então:', 'Cambió desde entonces:'],
  revertedIn: ['Reverted in commit {commit}', 'Revertido no commit {commit}', 'Revertido en el commit {commit}'],
  laterChange: ['Later change:', 'Alteração posterior:', 'Cambio posterior:'],
  askedNext: ['Asked next:', 'Pedido seguinte:', 'Petición siguiente:'],
  note: ['Note', 'Nota', 'Nota'],
  byAgent: ['By an agent', 'De um agente', 'De un agente'],
  staleNote: ['Stale note', 'Nota desatualizada', 'Nota obsoleta'],
  mode: ['Search by', 'Buscar por', 'Buscar por'],
  hybrid: ['Words and meaning', 'Palavras e sentido', 'Palabras y significado'],
  text: ['Words', 'Palavras', 'Palabras'],
  semantic: ['Meaning', 'Sentido', 'Significado'],
  results: ['Results', 'Resultados', 'Resultados'],
  move: ['move', 'mover', 'mover'],
  open: ['open', 'abrir', 'abrir'],
  close: ['close', 'fechar', 'cerrar'],
  openProject: ['Open project', 'Abrir projeto', 'Abrir proyecto'],
});
