"""What is shown to someone who is not logged in. It is in both languages, and needs no script."""

from html import escape

from sitr.language import Text

LOGIN_URL = "/sitr/login"
STALE_LINK = Text(
    "That link is not this server's. Sitr prints a new one each time it starts.",
    "هذا الرابط غير صالح. يطبع ستر رابطًا جديدًا عند كل تشغيل.",
)
WRONG_PASSWORD = Text("The name or the password is wrong.", "الاسم أو كلمة المرور غير صحيحة.")
TOO_MANY = Text(
    "Too many attempts. Minutes to wait: {minutes}.",
    "محاولات كثيرة. مدة الانتظار بالدقائق: {minutes}.",
)
_USE_LINK = Text(
    "Open the address that Sitr printed when it started.", "افتح العنوان الذي طبعه ستر عند تشغيله."
)
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { margin: 0; min-height: 100vh; display: grid; place-items: center }
main { width: min(22rem, 100vw - 2rem); padding-bottom: 10vh }
h1 { margin: 0 0 1.5rem; font-size: 1.75rem; text-align: center;
  color: light-dark(#0b6b5f, #4fc9b4) }
p { margin: .25rem 0; text-align: center; text-wrap: balance }
label { display: flex; justify-content: space-between; margin: 1rem 0 .25rem }
input, button { box-sizing: border-box; width: 100%; padding: .6rem .75rem; font: inherit;
  border: 1px solid #8889; border-radius: .5rem }
button { margin-top: 1.5rem; border: 0; background: #0f766e; color: #fff; font-weight: 600;
  cursor: pointer }
[role=alert] { margin-bottom: 1rem; padding: .5rem .75rem; border-radius: .5rem;
  background: #dc262622 }
"""
_FORM = f"""<form method="post" action="{LOGIN_URL}">
<label for="name"><span>Name</span><span lang="ar">الاسم</span></label>
<input id="name" name="name" dir="auto" autocomplete="username" autocapitalize="none" required
  autofocus>
<label for="password"><span>Password</span><span lang="ar">كلمة المرور</span></label>
<input id="password" name="password" type="password" autocomplete="current-password" required>
<button>Log in · <span lang="ar">دخول</span></button>
</form>"""


def html(has_accounts: bool, why: Text | None = None) -> str:
    alert = f'<div role="alert">{_both(why)}</div>' if why else ""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Sitr · ستر</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><style>{_STYLE}</style>'
        f'<main><h1>Sitr · <span lang="ar">ستر</span></h1>{alert}'
        f"{_FORM if has_accounts else _both(_USE_LINK)}</main></html>"
    )


def _both(text: Text) -> str:
    return f'<p>{escape(text.en)}</p><p lang="ar" dir="rtl">{escape(text.ar)}</p>'
