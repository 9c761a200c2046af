import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.MatchesApi;
import org.openapitools.client.api.SeatingApi;
import org.openapitools.client.model.*;

/** Plays both seats of a match with the generated client, and prints how it ended. */
public class Play {
  record Player(String seat, String token, String move, String salt) {
    Map<String, String> headers() {
      return Map.of("Authorization", "Bearer " + token);
    }
  }

  public static void main(String[] arguments) throws Exception {
    var client = new ApiClient();
    client.updateBaseUri(arguments[0]);
    var seating = new SeatingApi(client);
    var matches = new MatchesApi(client);

    var terms = new CreateRequest().ruleSetId("penalty").firstTo(50.5).sides(Sides.FIXED);
    var opened = seating.createMatch(secret(), terms);
    var match = opened.getMatch();
    var joined = seating.joinMatch(match.getId(), new JoinRequest().invite(opened.getInvite()), secret());
    var players = List.of(
        new Player("a", opened.getToken(), "left", secret()), new Player("b", joined.getToken(), "right", secret()));
    for (var player : players) {
      var text = String.join(":", "rpsls-v1", match.getId(), match.getRuleSetId(), "1", player.seat, player.salt, player.move);
      var hash = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
      matches.commit(match.getId(), 1L, new CommitRequest().commitment(hash), null, player.headers());
    }
    for (var player : players) {
      match = matches.reveal(match.getId(), 1L, new Reveal().move(player.move).salt(player.salt), null, player.headers());
    }
    var winner = match.getSeats().getA();
    System.out.printf(
        "%s: %s, %s %s%n", match.getResult().getOutcome(), match.getLastRound().getText(), winner.getSide(), winner.getTotal());
  }

  static String secret() {
    return UUID.randomUUID().toString();
  }
}
