import type { Session } from "../../session/session.ts";

/** Runs a button's commands in the console, as the first client of the node on show that is in the middle of nothing. */
export function act(session: Session, ...lines: string[]): void {
  const status = session.state.view?.status;
  const unfit = (status?.clients ?? []).filter(
    ({ port, waitingIn, subscriptions, inMulti }) => port !== status?.port || waitingIn || subscriptions || inMulti,
  );
  let client = 1;
  while (unfit.some(({ id }) => id === client)) client++;
  void session.submit(lines.join("\n"), client);
}
