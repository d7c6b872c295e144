package dev.reprise.store.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.regex.Matcher.quoteReplacement;

import dev.reprise.policy.InvalidFieldException;
import dev.reprise.wire.internal.Text;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What deaths have in common when their errors differ only in ids, numbers, dates or addresses. */
public final class Cause {
  private static final String BLANK = "…";
  private static final int MAX_LENGTH = 240;

  /** Parts with digits that name a kind of failure or a technology, and so tell causes apart. */
  private static final String KEPT =
      String.join(
          "|",
          "(?i:(?:http(?:/[\\d.]{1,3})?|status|sql ?state|errno|exit|error code|response code)"
              + "(?: ?code| status)?[ :=\\[-]{0,3}(?:\\d\\d[0-9a-z]{3}|\\d{1,4})\\b)",
          "(?:ORA|SQL)-\\d{4,5}\\b",
          "(?i:s3|ec2|k8s|utf-?8|base64|sha-?256|md5|x509|ipv[46]|oauth2|v\\d)(?![\\w-])",
          "[A-Z][A-Za-z]{0,20}\\d{1,3}[A-Za-z]{0,40}(?:Exception|Error)\\b");

  /**
   * A host's name tells which service failed. It is known by its place in a URL, by the port or the
   * address after it, or by its domain. A URL's user and password go with it, to be blanked.
   */
  private static final String HOST =
      String.join(
          "|",
          "(?<=://)[^\\s/\"']++",
          "(?<![.-])[\\w.-]++(?::\\d{2,5}\\b|/(?:<unresolved>|\\d++\\.\\d[\\d.]*+)(?::\\d{2,5}\\b)?)",
          "(?<![.-])[\\w.-]++(?<=\\.(?:com|net|org|io|internal|local|svc))");

  private static final String VARIABLE =
      String.join(
          "|",
          // The query of a URL. Its path names the operation, and so stays.
          "(?<=\\?)\\w++=[^\\s\"']*+",
          // IPv6 and UUIDs.
          "(?<!:)\\p{XDigit}{0,4}+(?::\\p{XDigit}{0,4}+){2,7}+(?!\\w)",
          "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}",
          // Ids that need no digit: quoted as such, hexadecimal, or random after a prefix.
          "(?<=\\b[iI][dD][ =]['\"])[^'\"]++",
          "(?:[a-f]{6,}+|[A-F]{6,}+)(?![A-Za-z0-9])",
          "(?<=[a-z]_)(?=[A-Za-z]*[a-z])(?=[A-Za-z]*[A-Z])[A-Za-z]{12,}+(?![0-9])",
          "(?:(?<!\\S)-)?[A-Za-z]*+\\d[A-Za-z0-9]*+");

  private static final String MAIL_ADDRESS = "(?<![.+-])(?<!://)[\\w.+-]++@[\\w.-]++";

  /** Tried only where a word starts, which keeps the search linear. */
  private static final Pattern PART =
      Pattern.compile(
          "(?<![A-Za-z0-9])(?:(?<kept>%s)|%s|(?<host>%s)|%s)"
              .formatted(KEPT, MAIL_ADDRESS, HOST, VARIABLE));

  /** On one's own machine only the port tells services apart. Clients' ports are higher. */
  private static final Pattern LOCAL_SERVICE =
      Pattern.compile("(?:localhost|127\\.0\\.0\\.1)(?:/[\\d.]++)?:[12]?\\d{1,4}");

  /** What differs among the copies of one service: {@code db2}, {@code web-7f9c}, an address. */
  private static final Pattern COPY =
      Pattern.compile(
          "^.*@|<unresolved>|\\[[\\p{XDigit}:]++]|\\?.*"
              + "|(?<![a-z0-9])(?:(?<name>[a-z]{2,}+)\\d{1,3}+(?![a-z0-9])|[a-z]*+\\d[a-z0-9]*+)");

  private static final String DATE_WORD =
      String.join(
          "|",
          "(?i:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)",
          "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?)",
          "(?i:sep(?:t(?:ember)?)?|oct(?:ober)?|(?:nov|dec)(?:ember)?|[ap]m|[ap]\\.m\\.)",
          "May|MAY|may(?=[-/ ]…)",
          "UTC|GMT|MSK|[BIJK]ST|[CEW]ES?T|(?:[ACEMP]|A[CEKW]|NZ)[DS]T",
          "\\([A-Za-z ]{1,40} Time\\)");

  private static final String GAP = "[-+_.:,/\\h]{0,2}";
  private static final String WORD = "(?<![A-Za-z])(?:" + DATE_WORD + ")(?![A-Za-z])";

  /** Blanks in a row, with the words of a date among them. Alone, such a word is ordinary text. */
  private static final Pattern BLANKS = Pattern.compile("…(?:%s(?:…|%s))*+".formatted(GAP, WORD));

  private static final Pattern DATE_START = Pattern.compile(WORD + GAP + "(?=…)");

  private Cause() {}

  /** The first line of the message, with its variable parts replaced. */
  public static String pattern(@Nullable String message) {
    String line = message == null ? "" : message.strip().lines().findFirst().orElse("");
    String blanked = PART.matcher(line).replaceAll(part -> quoteReplacement(replacement(part)));
    var text = new StringBuilder(BLANKS.matcher(blanked).replaceAll(BLANK));
    // Only the words just before a blank are tried, since this runs for every death.
    Matcher date = DATE_START.matcher(text).useTransparentBounds(true);
    for (int at = text.indexOf(BLANK); at >= 0; at = text.indexOf(BLANK, at + 1)) {
      int word = wordBefore(text, at);
      while (date.region(word, at).matches()) {
        text.delete(word, at);
        at = word;
        word = wordBefore(text, at);
      }
    }
    return Text.bounded(text.toString(), MAX_LENGTH);
  }

  /** Where the word starts that ends at most two characters before {@code end}. */
  private static int wordBefore(CharSequence text, int end) {
    int start = end;
    while (start > 0 && (Character.isLetter(text.charAt(start - 1)) || end - start < 2)) {
      start--;
    }
    return start;
  }

  private static String replacement(MatchResult part) {
    if (part.start("host") < 0) {
      return part.start("kept") < 0 ? BLANK : part.group();
    }
    String host = part.group().toLowerCase(Locale.ROOT);
    if (LOCAL_SERVICE.matcher(host).matches()) {
      return "localhost" + host.substring(host.lastIndexOf(':'));
    }
    boolean named = host.chars().anyMatch(Character::isLetter);
    return named ? COPY.matcher(host).replaceAll("${name}" + BLANK) : BLANK;
  }

  /** A cause as users name it: the id of a group of dead jobs. */
  public static String label(long cause) {
    return HexFormat.of().toHexDigits(cause);
  }

  /** The reverse of {@link #label}. Throws {@link InvalidFieldException} for other text. */
  public static long parse(String label) {
    String digits = label.strip();
    if (digits.length() != 16 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw InvalidFieldException.of("group", label, "is not the id of a group in /v1/dlq/groups");
    }
    return HexFormat.fromHexDigitsToLong(digits);
  }

  static long of(Ending death) {
    String cause =
        death.lane()
            + "\0"
            + death.reason()
            + "\0"
            + death.errorName()
            + "\0"
            + pattern(death.errorMessage());
    return UUID.nameUUIDFromBytes(cause.getBytes(UTF_8)).getLeastSignificantBits();
  }
}
