"""File names that mean something to HTML, Graphviz, Mermaid or a CI log."""

import json

ODD_NAMES = [
    "a \"quoted\" & 'single' &amp; name.ts",
    "b</script><img src=x onerror=alert(1)>.ts",
    "c\\N back\\slash\\.ts",
    "d new\nline.ts",
    "e --> arrow <!-- ]; #35; ##[error] %%{init}%%.ts",
    "f __bold__ *star* `tick` $$x$$ $data fa:fa-car www.example.com é.ts",
]
SHOWN_NAMES = [name.replace("\n", "\\n") for name in ODD_NAMES]


def with_odd_names(repo):
    """Each odd file imports main.ts, which imports the first two back."""
    files = {name: f"import '{'../' * name.count('/') or './'}main';" for name in ODD_NAMES}
    return repo.write(files | {"main.ts": "".join(f"import {json.dumps('./' + name)};\n" for name in ODD_NAMES[:2])})
