package dev.reprise.api.dlq;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.access.Caller;
import dev.reprise.api.http.Versions;
import dev.reprise.api.job.Filter;
import dev.reprise.policy.InvalidFieldException;
import dev.reprise.store.Database;
import dev.reprise.store.action.IdempotentCalls;
import dev.reprise.store.action.StoredScans;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Makes a call that is sent again with the same {@code Idempotency-Key} take effect once. */
@Component
public final class RepeatedCalls {
  static final String HEADER = "Idempotency-Key";

  /** The key belongs to a request that asked for something else. */
  public static final class KeyInUseException extends ResponseStatusException {
    private static final long serialVersionUID = 1L;

    KeyInUseException() {
      super(
          HttpStatus.UNPROCESSABLE_CONTENT, "This " + HEADER + " was used for a different request");
    }
  }

  private final Database database;
  private final IdempotentCalls calls;
  private final StoredScans scans;

  RepeatedCalls(Database database, IdempotentCalls calls, StoredScans scans) {
    this.database = database;
    this.calls = calls;
    this.scans = scans;
  }

  /** Null for a call without a key. */
  static IdempotentCalls.@Nullable Key key(
      Caller caller, @Nullable String key, String action, Object request) {
    if (key == null) {
      return null;
    }
    if (!key.strip().matches("[ -~]{1,255}")) {
      throw new InvalidFieldException(HEADER, "must be 1 to 255 printable ASCII characters");
    }
    return new IdempotentCalls.Key(
        caller.name(), key.strip(), Versions.digest(List.of(action, request)));
  }

  /** Does the work, or gives what it gave the first time. */
  long once(IdempotentCalls.@Nullable Key key, LongSupplier work) {
    if (key == null) {
      return work.getAsLong();
    }
    if (!calls.begin(key, null)) {
      return earlier(key).orElseThrow().result();
    }
    long result = work.getAsLong();
    calls.add(key, result, true);
    return result;
  }

  /**
   * Does work that takes many transactions, and gives the jobs that it changed. A repeat carries on
   * with the first call's selection, so a call that was cut short, or is still running, needs no
   * lock.
   *
   * @param audit is run for the first call only
   * @param work is given the selection, and what to run each of its transactions with
   */
  long inSteps(
      IdempotentCalls.@Nullable Key key,
      Selection selection,
      Runnable audit,
      BiConsumer<Selection, Consumer<IntSupplier>> work) {
    if (key == null) {
      database.write(now -> {
        audit.run();
        return now;
      });
      var changed = new AtomicLong();
      work.accept(selection, step -> changed.addAndGet(database.write(_ -> step.getAsInt())));
      return changed.get();
    }
    IdempotentCalls.Call call =
        database.write(_ -> {
          // The filter may name a customer, and a repeat brings the same one.
          if (calls.begin(key, selection.withFilter(Filter.NONE).encode())) {
            audit.run();
          }
          return earlier(key).orElseThrow();
        });
    if (!call.done()) {
      work.accept(
          Selection.decode(requireNonNull(call.selection()), database.now())
              .withFilter(selection.filter()),
          step ->
              database.write(_ -> {
                calls.add(key, step.getAsInt(), false);
                return key;
              }));
      calls.add(key, 0, true);
    }
    return earlier(key).orElseThrow().result();
  }

  /** Deletes the keys and the stored selections that are past their time. */
  public void expire() {
    calls.expire(Selection.LIFETIME);
    scans.expire(Selection.LIFETIME);
  }

  private Optional<IdempotentCalls.Call> earlier(IdempotentCalls.Key key) {
    Optional<IdempotentCalls.Call> call = calls.find(key);
    if (call.isPresent() && !call.get().fingerprint().equals(key.fingerprint())) {
      throw new KeyInUseException();
    }
    return call;
  }
}
