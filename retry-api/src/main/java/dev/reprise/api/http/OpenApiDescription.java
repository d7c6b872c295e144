package dev.reprise.api.http;

import static java.util.Objects.requireNonNull;

import dev.reprise.api.access.Caller;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.stereotype.Component;

/** What the OpenAPI document cannot tell from the routes: its title, tokens and errors. */
@Component
final class OpenApiDescription implements OpenApiCustomizer {
  OpenApiDescription() {
    SpringDocUtils.getConfig().addRequestWrapperToIgnore(Caller.class);
  }

  @Override
  public void customise(OpenAPI api) {
    api.info(new Info().title("Reprise").version("1").description("A retry service for Kafka."));
    api.addSecurityItem(new SecurityRequirement().addList("token"));
    Components components = api.getComponents();
    components.addSecuritySchemes(
        "token", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"));
    // These are strings in Java, and are written as the JSON that they hold.
    anyJson(components, "Decoded", "value");
    anyJson(components, "Sample", "before");
    anyJson(components, "Sample", "after");
    Schema<?> problem =
        new ObjectSchema()
            .addProperty("title", new StringSchema())
            .addProperty("status", new IntegerSchema())
            .addProperty("detail", new StringSchema())
            .addProperty("field", new StringSchema().description("The input at fault, if any"));
    components.addResponses(
        "Problem",
        new ApiResponse()
            .description("An RFC 9457 problem")
            .content(
                new Content()
                    .addMediaType("application/problem+json", new MediaType().schema(problem))));
    api.getPaths().values().stream()
        .flatMap(path -> path.readOperations().stream())
        .forEach(call ->
            call.getResponses().addApiResponse("default", new ApiResponse().$ref("Problem")));
  }

  private static void anyJson(Components components, String type, String property) {
    requireNonNull(components.getSchemas().get(type))
        .addProperty(property, new Schema<>().description("Any JSON"));
  }
}
