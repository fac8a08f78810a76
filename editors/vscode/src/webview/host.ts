// Messaging with the extension host, and the state that VS Code persists across a reload.

import type { WebviewRequest, WebviewMessage, PersistedState } from "../messages";
import type { Replies } from "../protocol";

const api = acquireVsCodeApi<PersistedState>();
const pendingReplies = new Map<number, (reply: unknown) => void>();
let lastRequestId = 0;

export const restoredState: PersistedState = api.getState() ?? {};

export function persistState(state: PersistedState): void {
  api.setState({ ...api.getState(), ...state });
}

export function sendMessage(message: WebviewMessage): void {
  api.postMessage(message);
}

export function sendRequest(message: WebviewRequest): Promise<unknown> {
  const id = ++lastRequestId;
  sendMessage({ ...message, id });
  return new Promise((resolve) => pendingReplies.set(id, resolve));
}

export function receiveReply(id: number, reply: unknown): void {
  pendingReplies.get(id)?.(reply);
  pendingReplies.delete(id);
}

/** A repeatable request whose stale replies are ignored. `onReply` receives null until the latest arrives. */
export class LatestRequest<Method extends keyof Replies> {
  private generation = 0;

  constructor(
    private readonly method: Method,
    private readonly onReply: (reply: Replies[Method] | null) => void,
  ) {}

  /** Clears the previous reply. Sends a new request if `isEnabled`, and otherwise cancels the pending one. */
  refreshReply(isEnabled: boolean, route?: string): void {
    const { method } = this;
    const generation = ++this.generation;
    this.onReply(null);
    if (!isEnabled) return sendMessage({ kind: "cancel", method });
    void sendRequest({ kind: "request", method, route }).then((reply) => {
      if (generation === this.generation) this.onReply(reply as Replies[Method] | null);
    });
  }
}
