from codemod import Documentation, IgnoreRule, Row, symptoms


class StaticSiteRepository(IgnoreRule):
    name = "static-site-repository"
    doc = Documentation(
        summary="A deployment records its repository on a static web app.",
        cause="Our pipelines deploy with the app's API key, which sets both arguments.",
        edit="Ignores `repository_url` and `repository_branch` where the code leaves them out.",
        effect="Plans no longer show where the app was deployed from.",
        example="+    ignore_changes = [repository_url, repository_branch]",
        link="",
    )
    rows = (
        Row(
            types=["azurerm_static_web_app"],
            versions=">= 4.15",
            ignore=["repository_url", "repository_branch"],
            only_unset=True,
            symptom=symptoms.removed,
            problem="Each deployment sets {paths}, and the next plan clears that.",
            effect="Changes of {paths} will be ignored.",
        ),
    )
