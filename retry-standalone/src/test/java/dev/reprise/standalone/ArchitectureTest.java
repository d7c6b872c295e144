package dev.reprise.standalone;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.reprise.wire.internal.Text;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String CONFIG = "dev.reprise.config..";
  private static final String CONTENT = "dev.reprise.content..";
  private static final String STORE = "dev.reprise.store..";
  private static final String SCHEDULER = "dev.reprise.scheduler..";
  private static final String WORKER = "dev.reprise.worker..";
  private static final String API = "dev.reprise.api..";
  private static final String EMBEDDED = "dev.reprise.embedded..";
  private static final String STANDALONE = "dev.reprise.standalone..";
  private static final DescribedPredicate<JavaClass> CORE =
      resideInAPackage("dev.reprise..")
          .and(
              not(
                  resideInAnyPackage(
                      CONFIG, CONTENT, STORE, SCHEDULER, WORKER, API, EMBEDDED, STANDALONE)));

  /** What the docs show, and the types in its signatures. These keep their names. */
  private static final String API_CLASSES =
      """
      client.FailedJob client.Reprise policy.Backoff policy.DeathReason policy.Decision
      policy.ErrorCodeReader policy.Failure policy.InvalidFieldException policy.Jitter
      policy.PolicyBuilder policy.PolicyText policy.RetryPolicy policy.Wait
      retrier.AttemptTimeoutException retrier.Call retrier.ChunkAction retrier.FailedAttempt
      retrier.FailedChunksException retrier.HandOff retrier.HandOffException retrier.Retrier
      retrier.RetrierBuilder retrier.RetriesExhaustedException retrier.RetryInterruptedException
      retrier.RetryLog wire.Header wire.Origin wire.Payload worker.Attempt worker.Batch
      worker.BatchHandler worker.Handler worker.Handlers worker.JobFailure worker.RetryHandler
      worker.WorkerApplication worker.listener.DurableRetry worker.retrying.Retrying
      worker.testkit.KitJob worker.testkit.RetryKit
      """;

  private static JavaClasses product;

  @BeforeAll
  static void read() {
    // The rules need only the names of libraries' classes, and reading those takes seconds.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    product =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.reprise");
  }

  @Test
  void theServicesMeetOnlyInKafkaAndPostgres() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy(CORE)
        .layer("config")
        .definedBy(CONFIG)
        .layer("content")
        .definedBy(CONTENT)
        .layer("store")
        .definedBy(STORE)
        .layer("scheduler")
        .definedBy(SCHEDULER)
        .layer("worker")
        .definedBy(WORKER)
        .layer("api")
        .definedBy(API)
        .layer("embedded")
        .definedBy(EMBEDDED)
        .layer("standalone")
        .definedBy(STANDALONE)
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("config")
        .mayNotAccessAnyLayer()
        .whereLayer("embedded")
        .mayNotAccessAnyLayer()
        .whereLayer("content")
        .mayOnlyAccessLayers("core")
        .whereLayer("store")
        .mayOnlyAccessLayers("core", "content")
        .whereLayer("worker")
        .mayOnlyAccessLayers("core", "config")
        .whereLayer("scheduler")
        .mayOnlyAccessLayers("core", "config", "content", "store")
        .whereLayer("api")
        .mayOnlyAccessLayers("core", "config", "content", "store")
        .check(product);
  }

  @Test
  void theLibrariesShowOnlyTheirDocumentedApi() {
    assertThat(
            product.that(CORE.or(resideInAPackage(WORKER))).stream()
                .filter(type ->
                    type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(type -> !type.getPackageName().contains(".internal"))
                .map(type -> type.getName().substring("dev.reprise.".length())))
        .containsExactlyInAnyOrderElementsOf(
            API_CLASSES.lines().flatMap(line -> Stream.of(line.split(" "))).toList());
  }

  @Test
  void theCoreNeedsNoSpring() {
    noClasses()
        .that(CORE)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.springframework..")
        .check(product);
  }

  @Test
  void onlyTheStoreSpeaksSql() {
    noClasses()
        .that()
        .resideOutsideOfPackages(STORE, EMBEDDED)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.sql..", "org.springframework.jdbc..")
                .and(not(simpleNameEndingWith("Exception"))))
        .check(product);
  }

  @Test
  void theApiNeedsNoBroker() {
    noClasses()
        .that()
        .resideInAnyPackage(API, CONTENT, STORE)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.kafka.clients..", "org.springframework.kafka..")
        .check(product);
  }

  @Test
  void theTopPackagesFormNoCycle() {
    slices()
        .matching("dev.reprise.(*)..")
        .should()
        .beFreeOfCycles()
        // Text only shortens strings, and depends on nothing.
        .ignoreDependency(alwaysTrue(), equivalentTo(Text.class))
        .check(product);
  }
}
