package dev.reprise.store.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.policy.Failure;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CauseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          order 17 not found                                   | order 90210 not found
          balance is -3.50                                     | balance is 1,200
          no user 3f2c9a1e-77aa-4c1e-9d3b-0a1b2c3d4e5f         | no user abcdefab-cdef-abcd-efab-cdefabcdefab
          bad digest deadbeefcafe                              | bad digest 0x7F3A
          no customer cus_NffrFeUfNVxHib                       | no customer cus_9s6XKzkNRiz8i3
          connect to 10.0.0.7:5432 refused                     | connect to 10.1.20.8:5433 refused
          connect to db/10.0.0.7:5432 refused                  | connect to db/<unresolved>:5432 refused
          connect to db1.internal:5432 refused                 | connect to DB22.internal:5432 refused
          pod web-7f9c8d-x2k4p:8080 is gone                    | pod web-55d1b6-9qqzz:8080 is gone
          read 127.0.0.1:54321->127.0.0.1:5432                 | read 127.0.0.1:40001->127.0.0.1:5432
          Mon Jan 04 2027 11:07:27 GMT+0100 (Central European Standard Time) | Sat Jul 31 2027 09:00:00 GMT+0200 (Central European Summer Time)
          lapsed on Tue, 5 Jan 2027 19:42:08 GMT               | lapsed on Wed, 12 May 2027 01:02:03 GMT
          lapsed on Tue Jan  5 19:42:08 CET 2027               | lapsed on Thu Jul 15 01:02:03 CEST 2027
          due on Monday, March 1st, 2027 at 9:05 AM            | due on Friday, December 24th, 2027 at 11:15\u202fPM
          bad date 05-JAN-27                                   | bad date 17-may-2027
          no route to fe80::a:beef                             | no route to 2001:db8:0:0:0:0:2:1
          mailbox ann.lee@example.com is full                  | mailbox bo+x@mail.example.org is full
          GET https://a.example/orders/1?sig=abc timed out     | GET https://a.example/orders/22?sig=x&y=z timed out
          expired at 2027-01-04T11:07:27.123Z                  | expired at 2026-12-31 23:59:59
          a job already has the id 'alpha'                     | a job already has the id 'order/beta'
          status 503 after 120ms                               | status 503 after 9ms
          """)
  void idsNumbersAndAddressesFallTogether(String one, String other) {
    assertThat(Cause.pattern(one)).isEqualTo(Cause.pattern(other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          order 17 not found                     | customer 17 not found
          status 503                             | status 404
          HTTP/1.1 500                           | HTTP/1.1 502
          Status Code: 400                       | Status Code: 429
          exit code 1                            | exit code 137
          SQLState: 23505                        | SQLState: 40P01
          ORA-00001                              | ORA-00060
          S3 is unreachable                      | EC2 is unreachable
          failed: S3Exception                    | failed: OAuth2AuthorizationException
          column "name" is missing               | column "price" is missing
          GET https://a.example/orders/1 failed  | GET https://a.example/refunds/1 failed
          connect to payments.internal:443       | connect to mail.internal:443
          connect to pay1.internal:443           | connect to mail1.internal:443
          connect to db/10.0.0.7:5432            | connect to cache/10.0.0.7:5432
          connect to localhost:5432              | connect to localhost:6379
          unknown host pay1.example.com          | unknown host mail1.example.com
          GET https://a.example/orders failed    | GET https://b.example/orders failed
          order 17 may be refunded               | order 17 be refunded
          closed on Monday                       | closed on Sunday
          17 POST requests failed                | 17 GET requests failed
          db:5432: connection refused            | db:5432: connection reset
          """)
  void distinctCausesStayApart(String one, String other) {
    assertThat(Cause.pattern(one)).isNotEqualTo(Cause.pattern(other));
  }

  @Test
  void thePatternIsTheFirstLineWithBlanks() {
    assertThat(Cause.pattern("\n card 4242-4242 of order-7 costs $5\r\nDetail: x"))
        .isEqualTo("card … of order-… costs $…");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann:hunter@", "ann@", "ann.lee:hun@ter@"})
  void aUrlKeepsItsHostButNotItsUserOrQuery(String user) {
    assertThat(Cause.pattern("GET https://" + user + "pay.example?key=abc failed"))
        .isEqualTo("GET https://…pay.example… failed");
  }

  @Test
  void theLengthOfAnIdDoesNotMoveTheCut() {
    String tail = " was refused".repeat(40);
    assertThat(Cause.pattern("1" + tail)).isEqualTo(Cause.pattern("123456789" + tail));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a", "1 ", "a.", "a_", ":", "a@", "…", "aB_", "Jan ", "1 May", "://a", "a1:22 "})
  void theLongestMessageIsReducedWithinItsBound(String part) {
    assertThat(Cause.pattern(part.repeat(Failure.MAX_MESSAGE))).hasSizeBetween(1, 240);
  }

  @Test
  void aLabelIsReadBackInAnyCase() {
    assertThat(Cause.parse(" " + Cause.label(-42).toUpperCase(Locale.ROOT))).isEqualTo(-42);
    assertThatThrownBy(() -> Cause.parse("timeout")).hasMessageStartingWith("group: ");
  }
}
