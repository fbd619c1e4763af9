NEEDS: dict[str, str]
