from codemod import Documentation, Harm
from codemod.rules import DeclareLive, Live
from transforms.kubernetes.clusters import CLUSTER


class AksOidcIssuer(DeclareLive):
    name = "aks-oidc-issuer"
    harm = Harm.REPLACES
    keywords = (CLUSTER,)
    doc = Documentation(
        summary="The plan turns off a cluster's OIDC issuer, which Azure cannot do.",
        cause="New clusters on Kubernetes 1.34 or later get the issuer by default, and it cannot be turned "
        "off. Before azurerm 4.68 the apply fails. From 4.68 an explicit `false` replaces the cluster.",
        edit="Sets `oidc_issuer_enabled` to `true` where it is defined. Only with a plan that shows the "
        "issuer live, and never for a cluster that no plan shows: turning it on is irreversible and restarts "
        "the API server.",
        effect="Nothing to apply.",
        example="+  oidc_issuer_enabled = true",
        link="https://github.com/hashicorp/terraform-provider-azurerm/issues/32117",
    )
    rows = (
        Live(
            CLUSTER,
            ("oidc_issuer_enabled",),
            "The plan turns the OIDC issuer off, which fails or replaces the cluster.",
        ),
    )
