import { messages } from '../lib/i18n.svelte';

export const t = messages({
  learned: ['What has been learned', 'O que foi aprendido', 'Lo que se ha aprendido'],
  nothingYet: [
    'Nothing yet. Your corrections and decisions appear here, with the commands that agents keep getting wrong.',
    'Nada ainda. Suas correções e decisões aparecem aqui, com os comandos que os agentes continuam errando.',
    'Nada todavía. Tus correcciones y decisiones aparecen aquí, con los comandos en los que los agentes siguen fallando.',
  ],
  aboutLearning: ['Settings for learning', 'Configurações do aprendizado', 'Ajustes del aprendizaje'],
  newLessons: [
    '{n} new lesson has been learned|{n} new lessons have been learned',
    '{n} lição nova foi aprendida|{n} lições novas foram aprendidas',
    'Se ha aprendido {n} lección nueva|Se han aprendido {n} lecciones nuevas',
  ],
  seeIn: ['See in {name}', 'Ver em {name}', 'Ver en {name}'],
  new: ['New', 'Nova', 'Nueva'],
  notInBrief: ['Not in the brief', 'Fora do resumo', 'Fuera del resumen'],
  accept: ['Accept', 'Aceitar', 'Aceptar'],
  remove: ['Remove', 'Remover', 'Quitar'],
  share: ['Share', 'Compartilhar', 'Compartir'],
  shareHelp: [
    'Confirms it, and lets it go to your team and into bundles. No quotation is sent.',
    'Confirma a lição e permite que vá para sua equipe e para pacotes. Nenhuma citação é enviada.',
    'La confirma y permite que vaya a tu equipo y a los paquetes. No se envía ninguna cita.',
  ],
  shared: [
    'Confirmed and shareable. Its quotations stay here.',
    'Confirmada e compartilhável. As citações ficam aqui.',
    'Confirmada y compartible. Sus citas se quedan aquí.',
  ],

  stumble: ['Stumble', 'Tropeço', 'Tropiezo'],
  wrong: ['Fails', 'Falha', 'Falla'],
  error: ['Error', 'Erro', 'Error'],
  right: ['Works', 'Funciona', 'Funciona'],
  failedIn: [
    'Failed in {n} session|Failed in {n} sessions',
    'Falhou em {n} sessão|Falhou em {n} sessões',
    'Falló en {n} sesión|Falló en {n} sesiones',
  ],
  dismiss: ['Dismiss', 'Dispensar', 'Descartar'],
  dismissed: [
    'Agents are no longer warned of it',
    'Os agentes não são mais avisados disso',
    'Ya no se avisa de esto a los agentes',
  ],
});
