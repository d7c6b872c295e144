package dev.reprise.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.reprise.api.access.StaticTokens;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.security.oauth2.client.autoconfigure.OAuth2ClientProperties;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
final class SignInPage {
  private final StaticTokens tokens;
  private final Map<String, String> providers = new TreeMap<>();

  SignInPage(StaticTokens tokens, Optional<OAuth2ClientProperties> clients) {
    this.tokens = tokens;
    clients.ifPresent(all ->
        all.getRegistration()
            .forEach(
                (id, client) -> providers.put(id, requireNonNullElse(client.getClientName(), id))));
  }

  @GetMapping(ConsoleSecurity.SIGN_IN)
  String show(@RequestParam @Nullable String refused, Model model) {
    model.addAttribute("takesTokens", !tokens.isEmpty());
    model.addAttribute("providers", providers);
    model.addAttribute("refused", refused);
    return "sign-in";
  }
}
