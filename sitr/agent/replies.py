"""What the agent says around the tools' own results."""

from sitr.language import Text

ASK_RECIPIENT = Text(
    "Who will receive the file, and why? You need not answer. If you say “it is for …”, the "
    "pseudonyms will be that recipient's alone.",
    "من سيستلم الملف، ولأي غرض؟ الإجابة اختيارية. إن كتبت «المستلم: …» صارت الرموز خاصة بذلك "
    "المستلم وحده.",
)
INVITE = Text(
    "Ask me why, tell me what to change, or say “yes, proceed” to write the file.",
    "اسألني عن السبب، أو اذكر ما تريد تغييره، أو اكتب «نعم، نفّذ» لإنشاء الملف.",
)
ASK_AGAIN = Text(
    "This plan has not run. Say “yes, proceed” if you approve it as it now stands.",
    "لم تُنفَّذ هذه الخطة بعد. اكتب «نعم، نفّذ» إن كنت توافق على الخطة بصورتها الحالية.",
)
NOT_APPROVAL = Text(
    "I have not run anything, because that was not a plain approval. To write the file, say "
    "“yes, proceed” or press Approve.",
    "لم أنفّذ شيئًا لأن الرسالة ليست موافقة صريحة. لإنشاء الملف اكتب «نعم، نفّذ» أو اضغط زر الموافقة.",
)
PLAN_MOVED = Text(
    "The plan has changed since you last saw it, so I have not run it. It now stands as follows.",
    "تغيّرت الخطة منذ آخر مرة اطّلعت عليها فلم أنفّذها. وهي الآن كما يلي.",
)
ALREADY_RELEASED = Text(
    "This plan has already run, and its file is ready. Change the plan to make another.",
    "نُفِّذت هذه الخطة من قبل وملفها جاهز. غيّر الخطة لإنشاء ملف آخر.",
)
HELP = Text(
    "I have changed and run nothing. You can say “set k to 10”, “remove {column}”, "
    "“why is {column} treated this way?”, “preview”, or “yes, proceed”.",
    "لم أغيّر شيئًا ولم أنفّذ. يمكنك أن تكتب «اجعل k = 10» أو «احذف {column}» "
    "أو «لماذا يُعامل {column} هكذا؟» أو «معاينة» أو «نعم، نفّذ».",
)
UNCLEAR = Text(
    "I am not sure what you want, so I have changed nothing. Say it in few words, with the "
    "column's exact name: “set k to 10”, or remove, generalize, pseudonymize, shift, scrub or keep "
    "and one of: {columns}.",
    "لم يتضح لي طلبك فلم أغيّر شيئًا. اكتبه بكلمات قليلة مع اسم العمود كما هو: «اجعل k = 10»، أو "
    "احذف أو عمّم أو رمّز أو أزح أو نقِّ أو أبقِ مع واحد من: {columns}.",
)
NOT_SET = Text(
    "I take that as a question, so the plan still has k = {k}, and approving would use that.",
    "عددتُ ذلك سؤالًا، فالخطة ما زالت على k = {k}، وبها سيكون التنفيذ إن وافقت.",
)
STARTED_AGAIN = Text(
    "That is another table, so I have started afresh, without your earlier changes.",
    "هذا جدول آخر، ولذلك بدأت من جديد دون تعديلاتك السابقة.",
)
NO_REVERSAL = Text(
    "Pseudonyms cannot be reversed here: Sitr keeps no table of them, and will not say who one is.",
    "لا يمكن عكس الرموز هنا: فستر لا يحتفظ بجدول لها، ولن يكشف صاحب أي رمز.",
)
TOO_LONG = Text(
    "That message is too long for me. Please say it in under {limit:,} characters.",
    "الرسالة أطول مما أستطيع قراءته. اختصرها إلى أقل من {limit:,} حرف.",
)
REFUSED = Text("I could not do that. {error}", "تعذّر ذلك. {error}")
RUN_FAILED = Text("No file was written. {error}", "لم يُكتب أي ملف. {error}")
CANNOT_RUN = Text(
    "As it stands this plan cannot run. {error}", "لا يمكن تنفيذ الخطة بحالها. {error}"
)
MODEL_FAILED = Text(
    "The language model failed, and the plan is unchanged. Try again, or restart with --model "
    "none; approving still works. {error}",
    "تعطّل النموذج اللغوي والخطة لم تتغير. أعد المحاولة أو شغّل ستر مع --model none، والموافقة ما "
    "زالت تعمل. {error}",
)
TRIAL = Text(
    "At k = {k}, a quick trial shows that {cost}", "عند k = {k} تُظهر تجربة سريعة ما يلي: {cost}"
)
CAUTIONS = Text("Before you approve:", "قبل أن توافق:")
LOSS_BEFORE = Text("Before, it was {loss:.1%}.", "وكان الضائع قبل ذلك {loss:.1%}.")
TRIAL_CANCELLED = Text(
    "I stopped the trial, so this plan's cost is not known yet.",
    "أوقفت التجربة، فتكلفة هذه الخطة غير معروفة بعد.",
)
FIRST_SIGHT = Text(
    "While the model loads, here is what the evidence alone suggests:",
    "ريثما يُحمَّل النموذج، هذا ما تشير إليه الدلائل وحدها:",
)
NO_QUESTION = Text("No question is open.", "لا يوجد سؤال ينتظر جوابًا.")
ANSWER_FIRST = Text(
    "I have run nothing: this change needs an answer of its own first.",
    "لم أنفّذ شيئًا، فهذا التغيير يحتاج إلى جواب مستقل أولًا.",
)
LEFT_AS_IT_WAS = Text("Then the plan stays as it was.", "إذن تبقى الخطة كما هي.")
RUN_INTERRUPTED = Text(
    "Sitr stopped in the middle of that, and no file was released. Ask again to start it afresh.",
    "توقف ستر في أثناء العمل ولم يصدر أي ملف. اطلبه مرة أخرى ليبدأ من جديد.",
)
TURN_INTERRUPTED = Text(
    "Sitr stopped before it could finish its answer. Check the plan, and say it again if need be.",
    "توقف ستر قبل أن يُتمّ جوابه. راجع الخطة، وأعد طلبك إن لزم.",
)

# What stands in the transcript for the press of a button.
APPROVE = Text("Approve", "موافقة")
EDITED = Text("Edit the plan", "تعديل الخطة")
LOAD = Text("Load a saved plan", "تحميل خطة محفوظة")
YES = Text("Yes", "نعم")
NO = Text("No", "لا")
