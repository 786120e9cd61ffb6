import type { Action, Channel } from '#shared/action.ts';
import type { FieldSpec } from './DraftFields.tsx';
import { type KindForm, PROGRAM_FIELDS, PROGRAM_SECRETS, secretField } from './kinds.tsx';

function chat(label: string, usualSecret: string, ...others: FieldSpec[]): KindForm {
  return {
    label,
    hint: 'Posts a message.',
    fields: [secretField('url_secret', 'Address secret', usualSecret), ...others],
  };
}

export const CHANNELS: Record<Channel['kind'], KindForm> = {
  discord: chat('Discord', 'DISCORD_WEBHOOK_URL'),
  slack: chat('Slack', 'SLACK_WEBHOOK_URL'),
  ntfy: chat('ntfy', 'NTFY_URL', secretField('token_secret', 'Token secret', 'None')),
};

const EVERY_ACTION: FieldSpec[] = [
  { path: 'id', label: 'Action id', required: true },
  {
    path: 'min_confidence',
    type: 'number',
    label: 'Least confidence',
    hint: 'From 0 to 1. Below it, the action is skipped.',
  },
  {
    path: 'required',
    type: 'switch',
    label: 'Required',
    hint: 'If it fails for good, earlier actions are undone and later ones dropped.',
  },
];

const RESENDING: FieldSpec[] = [
  {
    path: 'honors_key',
    type: 'switch',
    label: 'The receiver honours the key',
    hint: 'It acts once for each key, so a doubtful send may be repeated.',
  },
  {
    path: 'informs',
    type: 'switch',
    label: 'Only informs',
    hint: 'It is sent however late, instead of expiring at the market open.',
  },
];

export const ACTIONS: Record<Action['kind'], KindForm> = {
  webhook: {
    label: 'Webhook',
    hint: 'Posts the decision as JSON.',
    fields: [{ path: 'url', label: 'Address', placeholder: 'https://', wide: true }],
    more: [
      secretField('url_secret', 'Address secret', 'In place of the address'),
      secretField('signing_secret', 'Signing secret', 'None'),
      { path: 'undo_url', label: 'Undo address', hint: 'Told when the decision is voided.', wide: true },
      ...EVERY_ACTION,
      ...RESENDING,
    ],
  },
  command: {
    label: 'Command',
    hint: 'Runs a program of yours.',
    start: { argv: [''] },
    fields: PROGRAM_FIELDS,
    more: [PROGRAM_SECRETS, ...EVERY_ACTION, ...RESENDING],
  },
  discord: { ...CHANNELS.discord, more: EVERY_ACTION },
  slack: { ...CHANNELS.slack, more: EVERY_ACTION },
  ntfy: { ...CHANNELS.ntfy, more: EVERY_ACTION },
  'alpaca-paper': {
    label: 'Alpaca paper',
    hint: 'Trades on a paper account only.',
    start: { quantity: 1 },
    fields: [
      { path: 'quantity', type: 'number', label: 'Quantity', hint: 'Held after a buy. A sell goes to zero.' },
      { path: 'symbol', label: "Alpaca's symbol", placeholder: "The job's" },
    ],
    more: [
      secretField('key_id_secret', 'Key id secret', 'APCA_API_KEY_ID'),
      secretField('key_secret', 'Secret key secret', 'APCA_API_SECRET_KEY'),
      ...EVERY_ACTION,
    ],
  },
};
