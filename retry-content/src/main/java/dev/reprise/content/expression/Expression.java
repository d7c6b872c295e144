package dev.reprise.content.expression;

import static java.util.Objects.requireNonNullElse;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.CelKind;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.reprise.content.format.ContentException;
import dev.reprise.policy.InvalidFieldException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A compiled CEL expression over {@code value}, {@code key} and {@code headers}. */
public final class Expression {
  private static final Set<String> INDEXING = Set.of("_[_]", "_[?_]", "_?._");
  private static final Pattern QUOTED = Pattern.compile("'([^']+)'");

  private final String source;
  private final CelRuntime.Program program;
  private final Set<Long> walked;
  private final Set<String> names = new HashSet<>();

  /** The value's top-level fields that it reads, or null if it may read any. */
  private final @Nullable Set<String> fields;

  private Expression(String field, String source, CelAbstractSyntaxTree ast) {
    this.source = source;
    List<CelNavigableExpr> nodes = CelNavigableAst.fromAst(ast).getRoot().allNodes().toList();
    nodes.forEach(node -> Language.checkPattern(field, node.expr()));
    program = Language.program(field, ast);
    walked = Cost.walkedWhole(nodes);
    Set<@Nullable String> selected = new HashSet<>();
    for (CelNavigableExpr node : nodes) {
      String name = node.expr().identOrDefault().name();
      names.add(name);
      if (name.equals("value")) {
        selected.add(node.parent().map(parent -> fieldSelectedBy(parent.expr())).orElse(null));
      }
    }
    fields = selected.contains(null) ? null : Set.copyOf(selected);
  }

  /** Throws {@link InvalidFieldException}, for this field, with the place of the fault. */
  public static Expression of(String field, String source) {
    return new Expression(field, source, Language.compile(field, source));
  }

  /** As {@link #of}, for an expression that must give true or false. */
  public static Expression condition(String field, String source) {
    CelAbstractSyntaxTree ast = Language.compile(field, source);
    CelKind kind = ast.getResultType().kind();
    if (kind != CelKind.BOOL && kind != CelKind.DYN) {
      throw new InvalidFieldException(
          field, "must give true or false, as value.status == \"paid\" does");
    }
    return new Expression(field, source, ast);
  }

  private static @Nullable String fieldSelectedBy(CelExpr parent) {
    return switch (parent.getKind()) {
      case SELECT -> parent.select().field();
      case CALL ->
          INDEXING.contains(parent.call().function())
              ? Language.literal(parent.call().args().getLast())
              : null;
      default -> null;
    };
  }

  public boolean reads(String variable) {
    return names.contains(variable);
  }

  /** Throws {@link ContentException} if it fails on this payload. */
  public boolean test(Variables variables) {
    if (run(variables) instanceof Boolean result) {
      return result;
    }
    throw new ContentException("the expression gives neither true nor false");
  }

  /** The result as a tree, or null for an empty optional. Throws as {@link #test} does. */
  public @Nullable Object evaluate(Variables variables) {
    Object result = run(variables);
    return result instanceof Optional<?> optional
        ? optional.map(variables::toTree).orElse(null)
        : variables.toTree(result);
  }

  private Object run(Variables variables) {
    Map<String, Object> bound = new HashMap<>();
    if (reads("value")) {
      bound.put("value", variables.value(fields));
    }
    if (reads("key")) {
      bound.put("key", variables.key());
    }
    if (reads("headers")) {
      bound.put("headers", variables.headers());
    }
    var cost = new Cost(walked, variables.size());
    try {
      Object result = program.trace(bound, cost);
      cost.check();
      return result;
    } catch (CelEvaluationException e) {
      cost.check();
      throw new ContentException(explain(e));
    }
  }

  /** CEL's own messages may quote the payload, and viewers can read why a replay refused a job. */
  private String explain(CelEvaluationException e) {
    return switch (e.getErrorCode()) {
      case ATTRIBUTE_NOT_FOUND -> {
        Matcher name = QUOTED.matcher(requireNonNullElse(e.getMessage(), ""));
        yield name.find() && source.contains(name.group(1))
            ? "the expression reads '" + name.group(1) + "', which is missing"
            : "the expression reads a field that is missing";
      }
      case INDEX_OUT_OF_BOUNDS -> "the expression reads past the end of a list";
      case OVERLOAD_NOT_FOUND, AMBIGUOUS_OVERLOAD -> "the expression meets a field of another type";
      case DIVIDE_BY_ZERO -> "the expression divides by zero";
      case NUMERIC_OVERFLOW -> "the expression makes a number overflow";
      case BAD_FORMAT -> "the expression converts text that has another form";
      default -> "the expression cannot be applied to this value";
    };
  }
}
