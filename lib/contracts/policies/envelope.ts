/** The body under `envelope: event`. The payload is spliced in as text, since parsing it would change its bytes. */
export function envelop(event: { id: string; type: string; occurredAt: number | string }, payload: string): string {
  const fields = JSON.stringify({ id: event.id, event: event.type, created_at: new Date(event.occurredAt) });
  return `${fields.slice(0, -1)},"data":${payload}}`;
}
