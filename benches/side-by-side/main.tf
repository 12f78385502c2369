variable "manifests" {
  description = "A JSON file with a list of manifests."
  type        = string
}

resource "terraform_data" "crd" {
  for_each = { for manifest in jsondecode(file(var.manifests)) : manifest.metadata.name => manifest }
  input    = each.value
}
