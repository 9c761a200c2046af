// Plays both seats of a match with the generated client, and prints how it ended.
package main

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	rpsls "github.com/GIT_USER_ID/GIT_REPO_ID"
)

type player struct{ seat, token, move, salt string }

func (p player) context() context.Context {
	return context.WithValue(context.Background(), rpsls.ContextAccessToken, p.token)
}

func main() {
	config := rpsls.NewConfiguration()
	config.Servers[0].URL = os.Args[1]
	client, anybody := rpsls.NewAPIClient(config), context.Background()

	terms := rpsls.NewCreateRequest()
	terms.SetRuleSetId("penalty")
	terms.SetFirstTo(50.5)
	terms.SetSides("fixed")
	opened := must(client.SeatingAPI.CreateMatch(anybody).CreateRequest(*terms).Execute())
	match := &opened.Match
	invite := rpsls.NewJoinRequest(opened.GetInvite())
	joined := must(client.SeatingAPI.JoinMatch(anybody, match.Id).JoinRequest(*invite).Execute())
	players := []player{{"a", opened.Token, "left", salt()}, {"b", joined.Token, "right", salt()}}
	for _, p := range players {
		text := fmt.Sprintf("rpsls-v1:%s:%s:1:%s:%s:%s", match.Id, match.RuleSetId, p.seat, p.salt, p.move)
		body := rpsls.NewCommitRequest(fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		must(client.MatchesAPI.Commit(p.context(), match.Id, 1).CommitRequest(*body).Execute())
	}
	for _, p := range players {
		match = must(client.MatchesAPI.Reveal(p.context(), match.Id, 1).Reveal(*rpsls.NewReveal(p.move, p.salt)).Execute())
	}
	winner := match.Seats.A
	fmt.Printf("%s: %s, %s %v\n", match.GetResult().Outcome, match.GetLastRound().Text, winner.GetSide(), winner.GetTotal())

	// A later server's reply may have more fields.
	must(0, nil, json.Unmarshal([]byte(`{"outcome": "a", "reason": "score", "later": 1}`), &rpsls.Result{}))
}

func must[T any](value T, _ *http.Response, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func salt() string {
	bytes := make([]byte, 16)
	rand.Read(bytes)
	return fmt.Sprintf("%x", bytes)
}
