package dev.reprise.content.expression;

import static dev.cel.common.CelFunctionDecl.newFunctionDeclaration;
import static dev.cel.common.CelOverloadDecl.newMemberOverload;
import static dev.cel.common.types.SimpleType.DYN;
import static dev.cel.common.types.SimpleType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.PatternSyntaxException;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.extensions.CelStringExtensions.Function;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.reprise.content.format.ContentException;
import dev.reprise.policy.InvalidFieldException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The CEL that users may write: its variables, functions and limits. */
final class Language {
  private static final int MAX_LENGTH = 2000;
  private static final int MAX_DEPTH = 64;
  private static final int MAX_STRING = 16 << 20;
  private static final int MAX_PATTERN_PROGRAM = 2000;
  private static final int MAX_GROUP_REPEATS = 100;
  private static final int SHOWN_BEFORE_FAULT = 30;
  private static final Pattern GROUP_REPEAT =
      Pattern.compile("(?:\\)|\\\\E)\\{(?:\\d+,)?(\\d+),?}");

  private static final Cel CEL =
      CelFactory.plannerCelBuilder()
          .setOptions(
              CelOptions.current()
                  .enableHeterogeneousNumericComparisons(true)
                  .maxParseRecursionDepth(MAX_DEPTH)
                  .build())
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addVar("value", DYN)
          .addVar("key", DYN)
          .addVar("headers", MapType.create(STRING, DYN))
          .addCompilerLibraries(strings(), CelExtensions.optional(), CelExtensions.math())
          .addRuntimeLibraries(strings(), CelExtensions.optional(), CelExtensions.math())
          // The library's own replace and join could fill the heap in one step.
          .addFunctionDeclarations(
              newFunctionDeclaration(
                  "replace", newMemberOverload("replace", STRING, STRING, STRING, STRING)),
              newFunctionDeclaration(
                  "join", newMemberOverload("join", STRING, ListType.create(STRING), STRING)))
          .addFunctionBindings(
              CelFunctionBinding.from(
                  "replace",
                  List.of(String.class, String.class, String.class),
                  args -> replace((String) args[0], (String) args[1], (String) args[2])),
              CelFunctionBinding.from("join", List.class, String.class, Language::join))
          .build();

  private Language() {}

  private static CelStringExtensions strings() {
    return CelExtensions.strings(
        Function.CHAR_AT,
        Function.INDEX_OF,
        Function.LAST_INDEX_OF,
        Function.LOWER_ASCII,
        Function.SPLIT,
        Function.SUBSTRING,
        Function.TRIM,
        Function.UPPER_ASCII);
  }

  private static String replace(String text, String old, String replacement) {
    checkLength((long) text.length() / Math.max(1, old.length()) * replacement.length());
    return text.replace(old, replacement);
  }

  private static String join(List<?> parts, String separator) {
    checkLength((long) parts.size() * separator.length());
    return String.join(separator, parts.stream().map(String.class::cast).toList());
  }

  private static void checkLength(long length) {
    if (length > MAX_STRING) {
      throw new ContentException("the text would be too long");
    }
  }

  static CelAbstractSyntaxTree compile(String field, String source) {
    if (source.isBlank() || source.length() > MAX_LENGTH) {
      throw new InvalidFieldException(
          field, "must be an expression of 1 to " + MAX_LENGTH + " characters");
    }
    if (!UTF_8.newEncoder().canEncode(source)) {
      throw new InvalidFieldException(field, "holds half of a surrogate pair, which is not text");
    }
    try {
      return CEL.compile(source).getAst();
    } catch (CelValidationException e) {
      throw new InvalidFieldException(field, describe(e.getErrors().getFirst(), source));
    }
  }

  private static String describe(CelIssue issue, String source) {
    String problem =
        issue
            .getMessage()
            .replaceFirst("(?s) expecting \\{.*| \\(candidates: .*", "")
            .replace(
                " (in container '')",
                "; the variables are value, key and headers, and text needs quotes")
            .replaceAll("\\p{Cntrl}", " ");
    int line = issue.getSourceLocation().getLine();
    int column = issue.getSourceLocation().getColumn();
    String[] lines = source.split("\n", -1);
    if (line < 1 || line > lines.length || column < 0) {
      return problem;
    }
    int[] text = lines[line - 1].codePoints().toArray();
    int end = Math.min(column, text.length);
    int start = Math.max(0, end - SHOWN_BEFORE_FAULT);
    String before = InvalidFieldException.excerpt(new String(text, start, end - start));
    return "at %scolumn %d%s: %s"
        .formatted(
            lines.length > 1 ? "line " + line + ", " : "",
            column + 1,
            before.isBlank() ? "" : ", after `" + before + "`",
            problem);
  }

  static CelRuntime.Program program(String field, CelAbstractSyntaxTree ast) {
    try {
      return CEL.createProgram(ast);
    } catch (CelEvaluationException e) {
      throw new InvalidFieldException(field, "cannot be run: " + e.getMessage());
    }
  }

  /** Finds a bad regular expression now, and not once for each job. */
  static void checkPattern(String field, CelExpr expr) {
    if (!expr.callOrDefault().function().equals("matches")) {
      return;
    }
    String pattern = literal(expr.call().args().getLast());
    if (pattern == null) {
      throw new InvalidFieldException(field, "matches() needs its pattern in quotes");
    }
    // RE2 writes repeats out as it compiles, so nested ones must be refused beforehand.
    double repeats =
        GROUP_REPEAT
            .matcher(pattern)
            .results()
            .mapToDouble(count -> Math.max(1, Double.parseDouble(count.group(1))))
            .reduce(1, (a, b) -> a * b);
    try {
      if (repeats > MAX_GROUP_REPEATS
          || com.google.re2j.Pattern.compile(pattern).programSize() > MAX_PATTERN_PROGRAM) {
        throw InvalidFieldException.of(field, pattern, "repeats too much");
      }
    } catch (PatternSyntaxException e) {
      throw InvalidFieldException.of(
          field, pattern, "is no regular expression: " + e.getDescription());
    }
  }

  /** Null unless the node is text in quotes. */
  static @Nullable String literal(CelExpr expr) {
    CelConstant constant = expr.constantOrDefault();
    return constant.getKind() == CelConstant.Kind.STRING_VALUE ? constant.stringValue() : null;
  }
}
