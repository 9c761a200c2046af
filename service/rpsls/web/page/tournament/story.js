// A tournament in words.

import { counted, isolated, listed } from "../shell/words.js";

export const FORMATS = {
  knockout: ["Knockout", "Lose and you are out. Up to 256 players."],
  "round-robin": ["Round robin", "Everybody meets once. Up to 64 players."],
  swiss: ["Swiss", "A few matches each, against players on your score. Up to 256."],
};

export const STATUSES = { open: "Signing up", running: "Under way", finished: "Finished", aborted: "Stopped" };

export const titleOf = ({ name }) => name ?? "Tournament";

export const isOver = ({ status }) => status === "finished" || status === "aborted";

/** Each player's name, by their id. Namesakes are numbered, in an order that results do not change. */
export function namesOf({ standings }) {
  const byId = standings.toSorted((a, b) => (a.player < b.player ? -1 : 1));
  const namesakes = Map.groupBy(byId, ({ name, player }) => name ?? player);
  return new Map(
    [...namesakes].flatMap(([name, rows]) =>
      rows.map(({ player }, n) => [player, rows.length > 1 ? `${name} (${n + 1})` : name]),
    ),
  );
}

/** Who goes on from a pairing of a knockout, if anybody yet. A draw that stands goes to the higher seed. */
export const advancing = ({ a, b, result }) => ({ a, b, draw: a })[result?.outcome];

/** `left` is how many stages of a knockout come after this one. */
export const knockoutStage = (left) => ["Final", "Semi-finals", "Quarter-finals"][left] ?? `Last ${2 ** (left + 1)}`;

/** Where the tournament has got to: `[headline, detail]`. */
export function progressOf(tournament, names) {
  const { status, standings, stages, winner } = tournament;
  const players = counted(standings.length, "player");
  if (status === "open") return ["Signing up", `${players} so far. The organiser starts it when all are in.`];
  if (status === "aborted")
    return ["The tournament was stopped", "The organiser ended it, or a whole stage went unplayed."];
  if (winner) return [`${isolated(names.get(winner))} wins the tournament`, `${players} took part.`];
  if (status === "finished") {
    const first = standings.filter(({ rank }) => rank === 1).map(({ player }) => isolated(names.get(player)));
    const shared = tournament.format === "knockout" ? "Nobody won the final." : `${listed(first)} share first place.`;
    return ["There is no sole winner", shared];
  }
  const matches = stages.at(-1)?.pairings.filter(({ b }) => b) ?? [];
  const played = matches.filter(({ result }) => result).length;
  return [
    `Stage ${stages.length || 1} of ${tournament.planned_stages}`,
    `Matches finished: ${played} of ${matches.length}`,
  ];
}
