package dev.reprise.content.expression;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import dev.reprise.content.format.ContentException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Limits one evaluation's time and memory, by charging for each step and for the size of what it
 * handles. CEL's own limit counts only iterations, and thirty of those can fill any heap.
 */
final class Cost implements CelEvaluationListener {
  private static final int ALLOWANCE = 100_000;
  private static final int ALLOWANCE_PER_BYTE = 10;
  private static final int MAX_ALLOWANCE = 20_000_000;
  private static final Set<String> WALKING = Set.of("_==_", "_!=_", "@in", "_+_", "join");

  /** The variable in which macros such as {@code map} gather their result. */
  private static final String ACCUMULATOR = "@result";

  private final Set<Long> walked;
  private long left;

  Cost(Set<Long> walked, int payloadBytes) {
    this.walked = walked;
    left = Math.min(MAX_ALLOWANCE, ALLOWANCE + (long) ALLOWANCE_PER_BYTE * payloadBytes);
  }

  /** The ids of the nodes whose lists and maps are compared, copied or returned whole. */
  static Set<Long> walkedWhole(List<CelNavigableExpr> nodes) {
    Set<Long> ids = new HashSet<>();
    for (CelNavigableExpr node : nodes) {
      if (!node.expr().identOrDefault().name().equals(ACCUMULATOR)
          && node.parent().map(parent -> walksOperands(parent.expr())).orElse(true)) {
        ids.add(node.id());
      }
    }
    return ids;
  }

  private static boolean walksOperands(CelExpr expr) {
    return switch (expr.getKind()) {
      case LIST, MAP -> true;
      case CALL -> WALKING.contains(expr.call().function());
      default -> false;
    };
  }

  @Override
  public void callback(CelExpr expr, Object result) {
    charge(result, walked.contains(expr.id()));
  }

  private void charge(Object result, boolean whole) {
    left--;
    switch (result) {
      case String text -> left -= text.length();
      case CelByteString bytes -> left -= bytes.size();
      case Optional<?> optional -> optional.ifPresent(each -> charge(each, whole));
      case Collection<?> list when whole -> list.forEach(each -> charge(each, true));
      case Map<?, ?> map when whole -> {
        charge(map.keySet(), true);
        charge(map.values(), true);
      }
      default -> {}
    }
    check();
  }

  void check() {
    if (left < 0) {
      throw new ContentException("the expression costs too much for this value");
    }
  }
}
