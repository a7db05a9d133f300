from collections.abc import Iterator

from codemod import Context, Documentation, Finding, Fix, Harm, Refusal, Safety, Transform, serving

ACCOUNT = "azurerm_storage_account"
ARGUMENT = "min_tls_version"
PROBLEM = "The account accepts TLS below 1.2."


class MinimumTls(Transform):
    name = "minimum-tls"
    harm = Harm.POLICY
    keywords = (ARGUMENT,)
    doc = Documentation(
        summary="A storage account accepts TLS below 1.2.",
        cause="Our policy raises the setting, and the next apply lowers it again.",
        edit="Sets `TLS1_2` where the value is defined. Unsafe, as the files do not show the clients.",
        effect="Clients that speak only an older TLS are turned away.",
        example='-  min_tls_version = "TLS1_0"\n+  min_tls_version = "TLS1_2"',
        link="",
    )

    def check(self, context: Context) -> Iterator[Finding]:
        accounts = [account for resource in context.resources(ACCOUNT) for account in resource.instances]
        # A definition may be shared, as long as nothing else uses it.
        serves = serving(accounts, (ARGUMENT,))
        for account in accounts:
            if account[ARGUMENT].string not in ("TLS1_0", "TLS1_1"):
                context.skip(account.block, "it does not ask for an old TLS")
                continue
            chain = account.chain(ARGUMENT)
            try:
                edit = context.definitions.set(account[ARGUMENT], "TLS1_2", serves)
            except Refusal as refusal:
                yield Finding(account.block, f"{PROBLEM} Raise it by hand: {refusal}.", chain=chain)
                continue
            effect = "The next apply turns away clients that speak only an older TLS."
            fix = Fix((edit,), Safety.UNSAFE, effect, pending=(account,))
            yield Finding(account.block, PROBLEM, fix, chain)
