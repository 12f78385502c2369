# A first plan. terraform_data stands in for the random, kubernetes and helm providers.
variable "client_key" {
  sensitive = true
  default   = "CANARY-7d21a6c0-client-key"
}

variable "webhook_secret" {
  sensitive = true
  default   = "CANARY-7d21b9e4-webhook-secret"
}

resource "terraform_data" "service_account" {
  input = { name = "secret-reader", namespace = "secrets" }
}

resource "terraform_data" "credentials" {
  input = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "vault-client", namespace = "secrets" }
    data       = { "client.key" = base64encode(var.client_key), account = terraform_data.service_account.id }
  }
}

resource "terraform_data" "store" {
  for_each = toset(["platform", "teams"])

  input = {
    apiVersion = "example.com/v1"
    kind       = "SecretStore"
    metadata = {
      name        = each.key
      annotations = { "example.com/credentials" = terraform_data.credentials.id }
    }
    spec = {
      refreshSeconds = 300
      vault = {
        server = "https://vault.example.com"
        path   = "kv/${each.key}"
        auth = {
          role      = "reader-${terraform_data.service_account.id}"
          account   = terraform_data.service_account.output
          audiences = ["vault", terraform_data.service_account.id]
          clientKey = var.client_key
        }
      }
    }
  }
}

resource "terraform_data" "release" {
  input = {
    name    = "secret-sync"
    version = "1.4.2"
    values = [yamlencode({
      replicas  = 2
      resources = { limits = { memory = "128Mi" } }
      webhook   = { enabled = true, port = 9443 }
    })]
    set           = [for name, store in terraform_data.store : { name = "stores.${name}", value = store.id }]
    set_sensitive = [{ name = "webhook.secret", value = var.webhook_secret }]
  }
}

output "stores" {
  value = { for name, store in terraform_data.store : name => store.id }
}

output "webhook_url" {
  value     = "https://hooks.example.com/${var.webhook_secret}"
  sensitive = true
}
