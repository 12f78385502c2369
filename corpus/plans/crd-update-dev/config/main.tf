# Apply with release = 1, then plan with release = 2. terraform_data stands in for
# kubernetes_manifest: it also has one dynamic input and one computed copy of it.
variable "environment" { type = string }
variable "release" { type = number }

locals {
  namespace = "harbourmaster-${var.environment}"
  labels    = { "app.kubernetes.io/name" = "harbourmaster", environment = var.environment }
}

resource "terraform_data" "crd" {
  input = yamldecode(templatefile("crd.yaml.tftpl", { release = var.release }))
}

resource "terraform_data" "cluster_role" {
  input = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "ClusterRole"
    metadata   = { name = "harbourmaster" }
    rules = [
      { apiGroups = ["example.com"], resources = ["workloads", "workloads/status"], verbs = ["get", "list", "watch", "update"] },
      { apiGroups = ["apps"], resources = ["deployments"], verbs = ["create", "delete", "get", "list", "watch", "update"] },
      { apiGroups = [""], resources = concat(["configmaps", "events"], var.release > 1 ? ["services"] : []), verbs = ["create", "get", "list", "watch"] },
    ]
  }
}

resource "terraform_data" "deployment" {
  input = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "harbourmaster", namespace = local.namespace, labels = local.labels }
    spec = {
      replicas = var.environment == "prod" && var.release > 1 ? 3 : 2
      selector = { matchLabels = local.labels }
      template = {
        metadata = { labels = local.labels }
        spec = {
          serviceAccountName = "harbourmaster"
          containers = [{
            name      = "manager"
            image     = "registry.example.com/harbourmaster:v0.${var.release + 6}.0"
            args      = ["--leader-elect", "--log-format=json"]
            ports     = [{ name = "metrics", containerPort = 8181 }]
            resources = { limits = { memory = "256Mi" }, requests = { cpu = "50m", memory = "128Mi" } }
          }]
        }
      }
    }
  }
}
