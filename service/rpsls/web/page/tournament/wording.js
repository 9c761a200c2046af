// A tournament in words.

import { counted, listed } from "../shell/words.js";
import { mention } from "./labels.js";

export const FORMATS = {
  knockout: ["Knockout", "Lose and you are out. Up to 256 players."],
  "round-robin": ["Round robin", "Everybody meets once. Up to 64 players."],
  swiss: ["Swiss", "A few matches each, against players on your score. Up to 256."],
};

export const STATUSES = { open: "Signing up", running: "Under way", finished: "Finished", aborted: "Stopped" };

export const LEFT = { withdrew: "Withdrew", removed: "Removed" };

const ABORTS = {
  stopped: ["The tournament was stopped", "The organiser ended it."],
  "given-up": ["The tournament was given up", "Everybody who was still in it missed their latest match, or had left."],
  expired: ["The tournament has expired", "It was never started."],
};

// More who share first place are counted, and not named.
const MAX_NAMED = 4;

export const titleOf = ({ name }) => name ?? "Tournament";

export const isOver = ({ status }) => status === "finished" || status === "aborted";

export const sharersOf = ({ standings }, rank) => standings.filter((row) => row.rank === rank);

/** Who goes on from a pairing of a knockout, if anybody yet. A draw that stands goes to the higher seed. */
export const advancing = ({ a, b, result }) => ({ a, b, draw: a })[result?.outcome];

/** `left` is how many stages of a knockout come after this one. */
export const knockoutStage = (left) => ["Final", "Semi-finals", "Quarter-finals"][left] ?? `Last ${2 ** (left + 1)}`;

/** Where the tournament has got to: `[headline, detail]`. */
export function progressOf(tournament, labels) {
  const { status, standings, stages, winner } = tournament;
  const players = counted(standings.length, "player");
  if (status === "open") return ["Signing up", `${players} so far. The organiser starts it when all are in.`];
  if (status === "aborted") return ABORTS[tournament.end_reason];
  if (winner) return [`${mention(labels.get(winner))} wins the tournament`, `${players} took part.`];
  if (status === "finished") {
    if (tournament.format === "knockout") return ["There is no winner", "Nobody both won the final and stayed."];
    const first = sharersOf(tournament, 1).map(({ player }) => labels.get(player));
    if (first[0].left) return ["There is no winner", "Everybody left."];
    const who = first.length > MAX_NAMED ? counted(first.length, "player") : listed(first.map((each) => mention(each)));
    return ["There is no sole winner", `${who} share first place.`];
  }
  const matches = stages.at(-1)?.pairings.filter(({ b }) => b) ?? [];
  const played = matches.filter(({ result }) => result).length;
  return [
    `Stage ${stages.length || 1} of ${tournament.planned_stages}`,
    `Matches finished: ${played} of ${matches.length}`,
  ];
}
